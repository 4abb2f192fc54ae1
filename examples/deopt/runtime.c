/* Stops compiled() at its stack map, and rebuilds the three live values from the record. */
#include "stop.h"

long compiled(long);

static void deoptimise(int signal, siginfo_t *info, void *context) {
  unsigned __int128 square;
  struct { char tag; double value; } pair;
  int lanes[4];
  read_operand(context, 0, &square, sizeof square);
  read_operand(context, 1, &pair, sizeof pair);
  read_operand(context, 2, lanes, sizeof lanes);
  printf("i128   0x%lx%016lx\n", (unsigned long)(square >> 64), (unsigned long)square);
  printf("struct {%d, %g}\n", pair.tag, pair.value);
  printf("vector <%d, %d, %d, %d>\n", lanes[0], lanes[1], lanes[2], lanes[3]);
  exit(0);
}

int main(void) {
  stop_at_site(deoptimise);
  compiled((1L << 40) + 9);
  return 1;
}

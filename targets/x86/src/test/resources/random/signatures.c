/* Runs the random calls. Prints each scalar that arrived changed, and at the end how many were checked. */
#include <stdio.h>

void call_all(void);
unsigned char noise[512];
static int checks;

void check(int signature, int scalar, int equal) {
  checks++;
  if (!equal) printf("callee%d: scalar %d differs\n", signature, scalar);
}

int main(void) {
  unsigned state = 1;
  setvbuf(stdout, NULL, _IOLBF, 0);
  for (int i = 0; i < 512; i++) noise[i] = (state = state * 1664525 + 1013904223) >> 24;
  call_all();
  printf("%d checks\n", checks);
  return 0;
}

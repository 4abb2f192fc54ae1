/* Loops in which values are moved, shared and spilled. gcc's build prints the expected output. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))
#define EACH(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15) F(16) F(17)

static unsigned long data[64];
static unsigned char bytes[200], blurred[200];

APART static unsigned long mix(unsigned long hash, unsigned long value) { return (hash ^ value) * 0x100000001B3; }

/* More running values than registers, in loops with several exits, all needed behind a call. */
APART static unsigned long crowded(int rounds, unsigned long stop) {
#define START(n) unsigned long v##n = data[n];
#define STEP(n) v##n += v##n >> 7 ^ data[(i + n) % 64];
#define SUM(n) hash = mix(hash, v##n);
  unsigned long hash = 0;
  EACH(START)
  for (int round = 0; round < rounds; round++) {
    for (int i = 0; i < 40; i++) {
      STEP(0) STEP(1) STEP(2) STEP(3) STEP(4)
      if (v3 % 16 == stop) goto next;
      STEP(5) STEP(6) STEP(7) STEP(8)
      if (v8 % 256 == stop) goto done;
    }
    for (int i = round; i < 9; i++) { EACH(STEP) }
  next:
    hash = mix(hash, v4);
  }
done:
  EACH(SUM)
  return hash;
}

/* Loads far above their uses, with a store between that may change what they read. */
APART static unsigned long early(const unsigned long *from, unsigned long *to) {
#define LOAD(n) unsigned long v##n = from[n];
#define FOLD(n) hash = hash * 31 + v##n;
  unsigned long hash = 1;
  EACH(LOAD)
  to[0] = 5;
  EACH(FOLD)
  return hash;
}

APART static long both(long a, long b) { return a % b * 1000 + a / b; }
APART static int byConstant(int a) { return a / -7 * 100 + a % -7; }
APART static unsigned magnitude(int a, long b) { return (unsigned)abs(a) + (unsigned)labs(b); }

APART static char *digits(char *end, unsigned value) {
  do *--end = '0' + value % 10;
  while (value /= 10);
  return end;
}

APART static void blur(unsigned char *restrict to, const unsigned char *restrict from, long count) {
  for (long i = 1; i + 1 < count; i++) to[i] = (from[i - 1] + 2 * from[i] + from[i + 1] + 2) / 4;
}

APART static long lastBelow(const unsigned char *from, unsigned char limit) {
  long i = 0;
  while (from[i + 1] < limit) i++;
  return i;
}

int main(void) {
  char text[16] = "";
  unsigned long hash = 0;
  for (int i = 0; i < 200; i++) bytes[i] = data[i % 64] = mix(i, 77) >> 3;
  for (unsigned long stop = 0; stop < 20; stop++) hash = mix(hash, crowded(12, stop));
  printf("%lx\n", hash);
  printf("%lx\n", early(data, data + 17));
  printf("%ld %ld %d %d\n", both(-47, 5), both(47, -5), byConstant(100), byConstant(-100));
  printf("%u %u %s\n", magnitude(-3, 4), magnitude(INT_MAX, -1), digits(text + 15, 4000000123u));
  blur(blurred, bytes, 200);
  for (int i = 0; i < 200; i++) hash = mix(hash, blurred[i]);
  bytes[199] = 255;
  printf("%lx %ld\n", hash, lastBelow(bytes, 250));
}

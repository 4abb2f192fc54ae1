// More live values than registers: across rare and frequent calls, in nested loops, and in a function so large that
// the allocator cuts its searches short.
#include <stdio.h>

#define FOUR(M, n) M(n##0) M(n##1) M(n##2) M(n##3)
#define SIXTEEN(M, n) FOUR(M, n##0) FOUR(M, n##1) FOUR(M, n##2) FOUR(M, n##3)
#define MANY(M, n) SIXTEEN(M, n##0) SIXTEEN(M, n##1) SIXTEEN(M, n##2) SIXTEEN(M, n##3)
#define MOST(M) MANY(M, 10) MANY(M, 11) MANY(M, 12) MANY(M, 13) MANY(M, 20)

volatile unsigned seed = 1;

__attribute__((noinline)) unsigned next(void) { return (seed = seed * 1664525 + 1013904223) >> 12; }

#define DECLARE(n) unsigned v##n = next();
#define FLOATING(n) double f##n = next() % 64;
#define UPDATE(n) if (state >> (n % 13) & 1) { v##n += state; if (__builtin_expect(v##n % 7 == 0, 0)) state ^= next(); }
#define ADD(n) if (state % 5 == n % 5) f##n += v##n % 8;
#define INNER(n) for (unsigned i = 0; i < state % 4; i++) v##n = v##n * 3 + (i == 2 ? next() : i);
#define MIX(n) state = state * 31 + v##n;
#define MIX_FLOAT(n) state = state * 31 + (unsigned)f##n;
#define LEAVE(n) if (next() == n) return state;

__attribute__((noinline)) unsigned regions(unsigned state) {
  SIXTEEN(DECLARE, 1) SIXTEEN(DECLARE, 2) SIXTEEN(FLOATING, 1)
  for (int round = 0; round < 300; round++) {
    switch (state % 5) {
    case 0: SIXTEEN(UPDATE, 1) break;
    case 1: FOUR(INNER, 20) FOUR(MIX, 11)
    case 2: SIXTEEN(ADD, 1) break;
    case 3: FOUR(UPDATE, 23) FOUR(INNER, 12) continue;
    }
    state += next();
  }
  SIXTEEN(MIX, 1) SIXTEEN(MIX, 2) SIXTEEN(MIX_FLOAT, 1)
  return state;
}

__attribute__((noinline)) unsigned huge(unsigned state) {
  MOST(DECLARE)
  for (int round = 0; round < seed % 2 + 3; round++) {
    MOST(LEAVE) MOST(MIX) FOUR(INNER, 2033) MOST(LEAVE)
  }
  return state;
}

int main(void) {
  for (unsigned i = 0; i < 6; i++) printf("%u\n", i % 3 == 2 ? huge(i) : regions(next()));
}

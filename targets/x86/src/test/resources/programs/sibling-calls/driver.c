#include "check.h"

long ping(long, long, long, void *), pong(), needs_more_stack(long), returns_something_else(long);
long swaps_stack_arguments(long, long, long, long, long, long, long, long);
int extends_differently(void);

long identity(long x) { return x; }
int minus_one(void) { return -1; }
long eight(long a, long b, long c, long d, long e, long f, long g, long h) {
  return ((((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f) * 10 + g) * 10 + h;
}

int main(void) {
  CHECK(ping(10000000, 7, 0, pong) == 5000007);
  CHECK(needs_more_stack(7) == 12345678);
  CHECK(swaps_stack_arguments(1, 2, 3, 4, 5, 6, 7, 8) == 23146587);
  CHECK(extends_differently() == 255);
  CHECK(returns_something_else(5) == 5);
  return failures != 0;
}

#include "check.h"

_Complex long double ir_pair(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, long double, long double);
long double ir_ignore(long double);
static int calls;

long double c_take(int64_t a, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f, int64_t g,
                   long double x, int64_t i) {
  CHECK((a | b | c | d | e | f) == 0 && g == 7);
  CHECK(x == 1 + 0x1p-63L);
  CHECK(i == calls);
  calls++;
  return x;
}

int main(void) {
  _Complex long double r = ir_pair(1, 2, 3, 4, 5, 6, 7, 1, 0x1p-62L);
  CHECK(__real__ r == 1 + 0x1p-62L && __imag__ r == 1 - 0x1p-62L);
  CHECK(ir_ignore(1 + 0x1p-63L) == 2 + 0x1p-62L);
  CHECK(calls == 12);
  return failures != 0;
}

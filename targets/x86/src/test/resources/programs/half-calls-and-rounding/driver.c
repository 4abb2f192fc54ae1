#include "check.h"

typedef _Float16 H;
H ir_relay(H, H, H, H, H, H, H, H, H, H), ir_add_twice(H, H), ir_narrow(double), ir_fma(H, H, H);

H c_take(H a, H b, H c, H d, H e, H f, H g, H h, H i, H j) {
  CHECK(a == 10 && b == 9 && c == 8 && d == 7 && e == 6 && f == 5 && g == 4 && h == 3);
  CHECK(i == 2 && j == 14);
  return 20;
}

/* Above 2048 the halves are 2 apart, so 2049 is a tie. */
int main(void) {
  CHECK(ir_relay(1, 2, 3, 4, 5, 6, 7, 8, 9, 10) == 21);
  CHECK(ir_add_twice(2048, 1) == 2048);
  CHECK(ir_narrow(2049 + 0x1p-30) == 2050);
  CHECK(ir_fma(683, 3, 0x1p-14) == 2050);
  return failures != 0;
}

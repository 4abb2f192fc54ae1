#include "check.h"

int64_t ir_rotate(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t);

int64_t c_finish(int64_t base, int64_t a, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f,
                 int64_t g, int64_t h, int64_t i, int64_t j) {
  int64_t digits[] = {a, b, c, d, e, f, g, h, i, j}, r = 0;
  for (int k = 0; k < 10; k++) r = r * base + digits[k];
  return r;
}

int main(void) {
  CHECK(ir_rotate(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0) == 1234567809);
  CHECK(ir_rotate(2000003, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0) == 8901234576);
  return failures != 0;
}

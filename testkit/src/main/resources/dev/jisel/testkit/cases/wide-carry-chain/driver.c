#include "check.h"

typedef void op(uint64_t *, const uint64_t *, const uint64_t *);
op ir_add128, ir_sub128, ir_add256, ir_sub256;
void ir_increment256(uint64_t *);

static void run(op *f, int limbs, int sign) {
  static const uint64_t pick[] = {0, 1, ~0ull};
  for (int n = 0; n < 6561; n++) {
    uint64_t a[4], b[4], r[5] = {7, 7, 7, 7, 7};
    for (int i = 0, k = n; i < 4; i++, k /= 9) a[i] = pick[k % 3], b[i] = pick[k / 3 % 3];
    f(r, a, b);
    __int128 carry = 0;
    for (int i = 0; i < limbs; i++, carry >>= 64) {
      carry += (__int128)a[i] + sign * (__int128)b[i];
      CHECK(r[i] == (uint64_t)carry);
    }
    CHECK(r[limbs] == 7);
  }
}

int main(void) {
  run(ir_add128, 2, 1), run(ir_sub128, 2, -1);
  run(ir_add256, 4, 1), run(ir_sub256, 4, -1);
  uint64_t v[4] = {~0ull, ~0ull, ~0ull, 41};
  ir_increment256(v);
  CHECK(v[0] == 0 && v[1] == 0 && v[2] == 0 && v[3] == 42);
  return failures != 0;
}

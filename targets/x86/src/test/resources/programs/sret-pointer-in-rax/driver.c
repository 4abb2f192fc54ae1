#include "check.h"

void *ir_explicit(int64_t *, int64_t), *ir_demoted(int64_t *, int64_t);

/* Leaves a value in rax that is no pointer to the buffer. */
int64_t c_fill(int64_t *p, int64_t x) {
  for (int i = 0; i < 5; i++) p[i] = x;
  return -1;
}

int main(void) {
  int64_t a[5] = {1, 1, 1, 1, 1}, b[5] = {1, 1, 1, 1, 1};
  CHECK(ir_explicit(a, 0) == a && a[4] == 1);
  CHECK(ir_demoted(b, 0) == b && b[4] == 0);
  CHECK(ir_explicit(a, 5) == a && a[4] == 5);
  CHECK(ir_demoted(b, 6) == b && b[4] == 6);
  return failures != 0;
}

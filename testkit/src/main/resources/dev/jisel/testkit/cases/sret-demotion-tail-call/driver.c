#include "check.h"

struct five { int64_t v[5]; };
typedef void *maker(int64_t *, int64_t);
struct five ir_forward(int64_t);
void ir_discard(int64_t);
int64_t ir_first(int64_t);
struct five ir_indirect(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, maker *);
static int calls;

void *c_make(int64_t *out, int64_t x) {
  calls++;
  CHECK((uintptr_t)out >= (uintptr_t)__builtin_frame_address(0));
  for (int i = 0; i < 5; i++) out[i] = x + i;
  return out;
}

int main(void) {
  struct five r = ir_forward(40);
  for (int i = 0; i < 5; i++) CHECK(r.v[i] == 43 + i);
  ir_discard(50);
  CHECK(ir_first(60) == 60);
  r = ir_indirect(1, 2, 3, 4, 5, 6, 70, c_make);
  for (int i = 0; i < 5; i++) CHECK(r.v[i] == 76 + i);
  CHECK(calls == 4);
  return failures != 0;
}

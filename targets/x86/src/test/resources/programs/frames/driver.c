#include "check.h"
#include <unwind.h>

int64_t saves_registers(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t);
void realigned(void), large(void), with_frame_pointer(void), restores(int64_t);
int64_t unwind(void), outer(int64_t);
static int depth;

int64_t identity(int64_t x) { return x; }

void fill(char *p, int64_t a, int64_t b, int64_t c, int64_t d, int64_t alignment, int64_t size, int64_t value) {
  CHECK((uintptr_t)p % alignment == 0 && (uintptr_t)__builtin_frame_address(0) % 16 == 0);
  memset(p, value, size);
}

static _Unwind_Reason_Code step(struct _Unwind_Context *context, void *unused) {
  void *expected[] = {unwind, with_frame_pointer, large, realigned, saves_registers, outer};
  CHECK((void *)_Unwind_GetRegionStart(context) == expected[depth]);
  if (++depth < 6) return _URC_NO_REASON;
  CHECK(_Unwind_GetGR(context, 3) == 103);
  for (int r = 12; r <= 15; r++) CHECK(_Unwind_GetGR(context, r) == 100 + r);
  return _URC_END_OF_STACK;
}

int64_t unwind(void) {
  depth = 0;
  _Unwind_Backtrace(step, NULL);
  return depth * 1000;
}

__attribute__((noinline)) int64_t outer(int64_t n) {
  register int64_t b __asm__("rbx") = 103, c __asm__("r12") = 112, d __asm__("r13") = 113;
  register int64_t e __asm__("r14") = 114, f __asm__("r15") = 115;
  __asm__ volatile("" : "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f));
  int64_t result = saves_registers(n, 1, 2, 3, 4, 5);
  __asm__ volatile("" : "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f));
  CHECK(b == 103 && c == 112 && d == 113 && e == 114 && f == 115);
  return result;
}

int main(void) {
  for (int n = 1; n < 200; n += 7) CHECK(outer(n) == 6000 + 877 + 15 + n);
  restores(40001);
  return failures != 0;
}

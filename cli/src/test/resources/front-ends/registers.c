/* Named registers, the place of the return address, and the rounding mode. */
#include <fenv.h>
#include <stdio.h>

#ifdef __x86_64__
register unsigned long stack __asm__("rsp");
#else
register unsigned long stack __asm__("sp");
#endif
void **place_of_return_address(void) __asm__("llvm.addressofreturnaddress.p0");
void set_rounding(int) __asm__("llvm.set.rounding");
volatile double one = 1, three = 3;

__attribute__((noinline)) static int finds_return_address(void) {
  return *place_of_return_address() == __builtin_return_address(0);
}

__attribute__((noinline)) static unsigned long moves_stack(void) {
  unsigned long before = stack;
  stack = before - 64;
  unsigned long lowered = stack;
  stack = before;
  return before - lowered + (stack - before);
}

int main(void) {
  volatile char local;
  printf("%d %lu %d\n", (unsigned long)&local - stack < 256, moves_stack(), finds_return_address());
  static const int modes[] = {FE_TOWARDZERO, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
  for (volatile int mode = 3; mode >= 0; mode--) {
    set_rounding(mode);
    volatile float up = one / three, down = -one / three;
    printf("%d %d %a %a\n", __builtin_flt_rounds(), fegetround() == modes[mode], up, down);
  }
}

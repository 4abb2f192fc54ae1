/* Inline assembly with each kind of operand. The program ends with status 0 if all is well. */
typedef int lanes __attribute__((vector_size(16)));

/* A leaf must save the return address that its assembly overwrites. */
__attribute__((noinline)) static void overwrite_link(void) { __asm__ volatile("bl 1f; 1:" : : : "lr"); }

int main(int argc, char **argv) {
  long sum = argc, high;
  int cell = 5;
  double root = 6.25 * argc;
  lanes four = {1, 2, 3, argc};
  _Bool below;
  __asm__("add %0, %0, %1; add %0, %0, %2; eor %w0, %w0, %3" : "+r"(sum) : "r"(77L), "I"(4096), "K"(0xff00));
  __asm__("umulh %0, %1, %2; add %0, %0, %x3" : "=r"(high) : "r"(sum << 40), "r"(1L << 30), "rZ"(0L));
  __asm__("ldr w20, %0; add w20, w20, #1; str w20, %0" : "+Q"(cell) : : "x20");
  __asm__("fsqrt %d0, %d1" : "=w"(root) : "w"(root));
  __asm__("add %0.4s, %0.4s, %0.4s; movi v8.2d, #0" : "+w"(four) : : "v8");
  __asm__("cmp %1, %2" : "=@cclo"(below) : "r"(sum), "r"(high));
  register long number __asm__("x8") = 172, process __asm__("x0");
  __asm__ volatile("svc #0" : "=r"(process) : "r"(number) : "memory");
  if (process <= 0) return 1;
  overwrite_link();
  return !(sum == 0xef4e && high == sum << 6 && cell == 6 && root == 2.5 && four[1] + four[3] == 6 && below);
}

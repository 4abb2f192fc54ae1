// Inline assembly with register, memory, immediate, tied and named operands.
#include <stdio.h>

__asm__(".data\n.globl answer\nanswer: .long 42\n.text");
extern int answer;

#ifdef __riscv
// A leaf must save the return address that its assembly overwrites.
__attribute__((noinline)) static void overwrite_link(void) { __asm__ volatile("jal 1f; 1:" : : : "ra"); }
#endif

#ifdef __x86_64__
int table[] = {1, 2, 3};
__attribute__((noinline)) long misalignment(void) { return (long)__builtin_frame_address(0) & 15; }
__attribute__((force_align_arg_pointer)) long realigning(void) { return misalignment(); }
__asm__("misaligning: call realigning; ret");
long misaligning(void);
#endif

int main(int argc, char **argv) {
  long sum = argc, kept = argc * 77L, product, high;
  int cell = 5;
  double root = 6.25 * argc;
#ifdef __x86_64__
  __asm__("addq %1, %0; addq %2, %0" : "+r"(sum) : "r"(kept), "i"(1000) : "cc");
  __asm__("mulq %3" : "=a"(product), "=d"(high) : "0"(kept << 50), "rm"(kept << 20) : "cc");
  __asm__("incl %0; xorl %%ebx, %%ebx; xorl %%r12d, %%r12d" : "+m"(cell) : : "rbx", "r12");
  __asm__("sqrtsd %1, %0" : "=x"(root) : "x"(root));
  __asm__("jmp skip%=; movb $0, %b0; skip%=: {addl $2, %k0|add %k0, 2}" : "+&r"(cell));
  _Bool below, equal;
  __asm__("cmpq %3, %2" : "=@ccb"(below), "=@cce"(equal) : "r"(sum), "r"(kept << 20));
  cell += below && !equal ? 0 : 100;
  __asm__("subl %c1(%%rip), %0" : "+r"(cell) : "i"(&table[2]));
  cell += 3 + misaligning();
  // A constant that its letter does not allow goes into the register beside it.
  __asm__("shlq %b1, %0; shrq %b2, %0; xorq %3, %0; xorq %3, %0" : "+r"(sum) : "cI"(3), "Ic"(argc + 2), "er"(1L << 40));
  __asm__("addl %k1, %0; addl %2, %0; addl %3, %0" : "+r"(cell) : "Nd"(1016), "N"(200), "i"((_Bool)1));
  cell -= 1217;
  // There are more operands than registers, and the last output has the least choice.
  long spare[8];
  __asm__("addq %8, %7; addq %14, %7; movq %7, %0; movq $0, %6; movb $1, %h6"
          : "=r"(spare[0]), "=r"(spare[1]), "=r"(spare[2]), "=r"(spare[3]), "=r"(spare[4]), "=r"(spare[5]), "=Q"(spare[6]), "=&r"(spare[7])
          : "r"(1L), "r"(2L), "r"(3L), "r"(4L), "r"(5L), "r"(6L), "r"(7L), "7"(10L));
  cell += spare[0] + spare[6] - 274;
#else
  __asm__("add %0, %0, %1; addi %0, %0, %2" : "+r"(sum) : "r"(kept), "I"(1000));
  __asm__("mul %0, %2, %3; mulhu %1, %2, %3" : "=&r"(product), "=r"(high) : "r"(kept << 50), "r"(kept << 20));
  __asm__("lw s2, %0; addi s2, s2, 1; sw s2, %0" : "+m"(cell) : : "s2");
  __asm__("fsqrt.d %0, %1" : "=f"(root) : "f"(root));
  register long number __asm__("a7") = 172, process __asm__("a0");
  __asm__ volatile("ecall" : "=r"(process) : "r"(number) : "memory");
  overwrite_link();
  __asm__("add %0, %0, %z1; sub %0, %0, %z2; add %0, %0, %z3" : "+r"(sum) : "rJ"(5000), "rI"(5000), "rJ"(0));
  double near_one = 1 + 0x1p-30 * argc;
  if (near_one * near_one - (1 + 0x1p-29) != 0x1p-60) puts("fmuladd is not fused");
  cell += process > 0 ? 2 : 0;
#endif
  printf("%ld %ld %lx %lx %d %g %d\n", sum, kept, product, high, cell, root, answer);
}

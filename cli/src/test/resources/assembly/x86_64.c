#define NEXT "leaq 1(%1), %0"
#define IF_ZERO "testq %1, %1\n jz "
#define IF_NEGATIVE "testq %1, %1\n js "
#define SPOIL "xorl %%eax, %%eax\n xorl %%ebx, %%ebx\n xorl %%edx, %%edx\n xorl %%esi, %%esi\n xorl %%r8d, %%r8d\n xorl %%r12d, %%r12d"
#define SPOILED "rax", "rbx", "rdx", "rsi", "r8", "r9", "r10", "r11", "r12", "r13"
#define INCREMENT "incq %0"
#define SPOIL_BASE "xorl %%ebx, %%ebx\n xorl %%r15d, %%r15d"
#define BASE "rbx", "r15"
#define NUMBER "movq $%n1, %0 # "
#define WHOLE "movq %q1, %0"
#define NINTH "movq 24(%rsp), %rax\n ret"
#include "common.c"

#define EVERY "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "cc"

static long cells[20];

APART int memory(long *p) {
  long local[3] = {1, 2, 3}, loaded;
  __asm__ volatile("incq %0\n addq $5, %1\n incq %H0" : "+m"(*(long(*)[2])(local + 1)), "+m"(cells[2]) : : EVERY);
  CHECK(local[0] == 1 && local[1] == 3 && local[2] == 4 && cells[2] == 5);
#ifdef __OPTIMIZE__
  /* More operands than there are registers, all at one base. */
#define FOUR(n) "m"(p[n]), "m"(p[n + 1]), "m"(p[n + 2]), "m"(p[n + 3])
  __asm__("movq %3, %0\n addq %20, %0" : "=&r"(loaded) : FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16) : "cc");
  CHECK(loaded == 5 + 7);
#endif
  __asm__("leaq %a1, %0" : "=r"(loaded) : "p"(p + 3));
  CHECK(loaded == (long)&cells[3]);
  __asm__("leaq %a1, %0" : "=r"(loaded) : "i"(&cells[4]));
  CHECK(loaded == (long)(p + 4));
  __asm__("movq %1, %0" : "=r"(loaded) : "g"(&cells[5]));
  CHECK(loaded == (long)(p + 5));
  __asm__("addq %1, %0" : "+r"(loaded) : "m"((long){one}) : "cc");
  CHECK(loaded == (long)(p + 5) + 1);
  return 0;
}

APART int registers(unsigned long x) {
  unsigned __int128 product;
  __asm__("movq %1, %%rax\n mulq %1" : "=&A"(product) : "r"(x) : "cc");
  CHECK(product == (unsigned __int128)x * x);
  __asm__("addq $1, %%rax\n adcq $2, %%rdx" : "+A"(product) : : "cc");
  CHECK(product == (unsigned __int128)x * x + 1 + ((unsigned __int128)2 << 64));
  long sum = 1;
  __asm__("addq %1, %0" : "+r"(sum) : "ri"(1L << 40) : "cc");
  __asm__("{addq %1, %0|add %0, %1}" : "+r,r"(sum) : "i,r"(one) : "cc");
  CHECK(sum == (1L << 40) + 2);
  typedef int pair __attribute__((vector_size(8)));
  pair two = {1, one + 1};
  __asm__("paddd %0, %0" : "+x"(two));
  __asm__("rolq $32, %0" : "+r"(two) : : "cc");
  CHECK(two[0] == 4 && two[1] == 2);
  return 0;
}

APART int x87(long double sixteen) {
  /* More rounds than the stack has registers. */
  for (int i = 0; i < 9; i++) {
    long double significand, exponent, logarithm, sum;
    double scaled;
    long rounded;
    __asm__("fxtract" : "=t"(significand), "=u"(exponent) : "0"(sixteen + 8));
    CHECK(significand == 1.5 && exponent == 4);
    __asm__("fscale" : "=t"(scaled) : "0"((double)sixteen), "u"(2.0f));
    __asm__("fyl2x" : "=t"(logarithm) : "0"(sixteen), "u"(3.0L) : "st(1)");
    __asm__("fistpll %0" : "=m"(rounded) : "t"(sixteen + 0.75) : "st");
    CHECK(scaled == 64 && logarithm == 12 && rounded == 17);
    __asm__("fadd %2, %%st\n fmul %3, %%st" : "=&t"(sum) : "0"(sixteen), "f"(sixteen / 4), "f"(0.5));
    CHECK(sum == 10);
    __asm__ goto("fchs\n jmp %l[negated]" : "+t"(sum) : : : negated);
    return __LINE__;
  negated:
    CHECK(sum == -10);
  }
  return 0;
}

int main(void) {
  cells[19] = 7;
  return common() ?: memory(cells + one - 1) ?: registers(-one / 3 - 5) ?: x87(16 * one);
}

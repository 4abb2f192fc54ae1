// Builtins that clang turns into intrinsics: masked accesses, math with two results, and the rest.
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

typedef int ints __attribute__((ext_vector_type(8)));
typedef _Bool mask __attribute__((ext_vector_type(8)));
#define SHOW(v) for (int i = 0; i < 8; i++) printf("%d%c", (v)[i], i < 7 ? ' ' : '\n')

#define MATH(type, f)                                                                                      \
  for (volatile type x = -40.5; x < 50; x += 40.75) {                                                      \
    int exponent;                                                                                          \
    type whole, sine, cosine, fraction = __builtin_frexp##f(x, &exponent), rest = __builtin_modf##f(x, &whole); \
    __builtin_sincos##f(x, &sine, &cosine);                                                                \
    printf("%g %d %g %g %.4f %.4f %g %g %g\n", (double)fraction, exponent, (double)whole, (double)rest,    \
           (double)sine, (double)cosine, (double)__builtin_fminimum_num##f(x, x * 0 / 0),                  \
           (double)__builtin_fmaximum_num##f(-0.0, x - x), (double)__builtin_canonicalize##f(x));          \
  }

#ifdef __riscv
__attribute__((target("arch=+zihintpause")))
#endif
int main(int argc, char **argv) {
  MATH(float, f) MATH(double, ) MATH(long double, l)

  // The last three lanes lie on a page that must not be touched.
  char *pages = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + 4096, 4096, PROT_NONE);
  int *edge = (int *)(pages + 4096) - 5;
  ints steps = (ints){0, 1, 2, 3, 4, 5, 6, 7} * argc;
  mask some = __builtin_convertvector(steps < 5 & steps != 2, mask);
  __builtin_masked_store(some, steps + 10, edge);
  SHOW(__builtin_masked_load(some, edge, -steps));
  SHOW(__builtin_masked_expand_load(some, edge, -steps));
  __builtin_masked_scatter(some, 4 - steps, steps + 20, edge);
  SHOW(__builtin_masked_gather(some, steps, edge, -steps));
  __builtin_masked_compress_store(some, steps + 30, edge + 1);
  SHOW(__builtin_masked_load(some, edge, steps));

  int modes[] = {FE_TOWARDZERO, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
  for (int i = 2; i < 6; i++)
    if (fesetround(modes[i % 4]) || FLT_ROUNDS != i % 4) return 1;

  // The barriers of benchmark libraries, whose constraints have alternatives.
  struct { long members[5]; } large = {{1, argc}};
  double real = argc;
  __asm__ volatile("" : "+r,m"(real), "+m,r"(large) : "r,m"(argc) : "memory");
  if (real + large.members[1] != 2) return 1;

  __builtin___clear_cache(pages, pages + 64);
  int noted __attribute__((annotate("noted"))) = __builtin_annotation(argc, "also");
  printf("%d %d\n", noted, __builtin_thread_pointer() != 0);
#ifdef __x86_64__
  unsigned long long sum;
  unsigned difference;
  if (!__builtin_ia32_addcarryx_u64(argc + 1, -argc, 3, &sum) || sum != 3) return 1;
  if (!__builtin_ia32_subborrow_u32(argc, argc, 1, &difference) || difference != -1) return 1;
  typedef char bytes __attribute__((vector_size(16)));
  __builtin_ia32_maskmovdqu((bytes){1, 2, 3}, (bytes){0, -1}, pages);
  __builtin_ia32_sfence(), __builtin_ia32_lfence(), __builtin_ia32_mfence(), __builtin_ia32_pause();
  __builtin_ia32_clflush(pages), _mm_empty();
  _mm_setcsr(_mm_getcsr() | _MM_ROUND_UP);
  if (*(int *)pages != 0x200 || _MM_GET_ROUNDING_MODE() != _MM_ROUND_UP) return 1;
  unsigned long before = __builtin_readcyclecounter();
  return __builtin_readcyclecounter() - before - 1 > 1UL << 40;
#elif defined __aarch64__
  __builtin_arm_yield(), __builtin_arm_dmb(11), __builtin_arm_dsb(15), __builtin_arm_isb(15);
#else
  __builtin_riscv_pause();
#endif
}

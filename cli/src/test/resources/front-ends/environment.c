/* Under -ffp-model=strict, prints for each operation a hash of its results and exceptions in all rounding modes. */
#include <fenv.h>
#include <stdio.h>
#include <string.h>

static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
static volatile double reals[] = {0.0, -0.0, 1, -0.75, 3, 0.1, 1e-310, 1e18, 0x1.8p63, __builtin_inf(), __builtin_nan("")};
static volatile long integers[] = {0, 1, -1, (1L << 53) + 1, (1L << 24) + 1, -0x7ffffffffffff800L, -0x7fffffffffffffffL};
typedef float pair __attribute__((vector_size(8)));

/* gcc, whose build is the reference, would drop a division whose result nobody uses. */
#ifdef __clang__
#define UNUSED
#else
#define UNUSED volatile
#endif

static unsigned mix(unsigned hash, const void *bytes, int size) {
  for (int i = 0; i < size; i++) hash = hash * 31 + ((const unsigned char *)bytes)[i];
  return hash;
}

/* The operands come before the mode, and the result is looked at after it has been set back. */
#define CHECK(T, inputs, usable, operation)                                        \
  do {                                                                             \
    unsigned hash = 0;                                                             \
    int count = sizeof inputs / sizeof *inputs;                                    \
    for (int i = 0; i < 4 * count * count; i++) {                                  \
      T a = inputs[i / 4 % count], b = inputs[i / 4 / count];                      \
      if (!(usable)) continue;                                                     \
      fesetround(modes[i % 4]);                                                    \
      feclearexcept(FE_ALL_EXCEPT);                                                \
      __auto_type r = operation;                                                   \
      int raised = fetestexcept(FE_ALL_EXCEPT);                                    \
      fesetround(FE_TONEAREST);                                                    \
      hash = r != r ? hash + 1 : mix(hash, &r, sizeof r > 8 ? 10 : sizeof r);      \
      hash = mix(hash, &raised, sizeof raised);                                    \
    }                                                                              \
    printf("%d %s: %x\n", __COUNTER__, #T, hash);                                  \
  } while (0)

#define ALL(T, suffix)                                                             \
  CHECK(T, reals, 1, a + b);                                                       \
  CHECK(T, reals, 1, a - b);                                                       \
  CHECK(T, reals, 1, a * b);                                                       \
  CHECK(T, reals, 1, ({ UNUSED T q = a / b; 1; }));                                \
  CHECK(T, reals, 1, (T)1 / (T)3);                                                 \
  CHECK(T, reals, 1, a < b);                                                       \
  CHECK(T, reals, 1, a >= b);                                                      \
  CHECK(T, reals, 1, a != b);                                                      \
  CHECK(T, reals, 1, __builtin_isless(a, b));                                      \
  CHECK(T, reals, 1, __builtin_islessgreater(a, b));                               \
  CHECK(T, reals, 1, __builtin_sqrt##suffix(a));                                   \
  CHECK(T, reals, 1, __builtin_rint##suffix(a));                                   \
  CHECK(T, reals, 1, __builtin_nearbyint##suffix(a));                              \
  CHECK(T, reals, 1, __builtin_fma##suffix(a, b, a));                              \
  CHECK(T, reals, a != b, __builtin_fmin##suffix(a, b));                           \
  CHECK(T, reals, 1, (float)a);                                                    \
  CHECK(T, reals, 1, (long double)a);                                              \
  CHECK(T, reals, a < 9e18, __builtin_lrint##suffix(a));                           \
  CHECK(T, reals, a < 9e18, (long)a);                                              \
  CHECK(T, reals, a < 1.8e19, (unsigned long)a);                                   \
  CHECK(T, reals, a < 4e9, (unsigned)a);                                           \
  CHECK(long, integers, 1, (T)a);                                                  \
  CHECK(unsigned, integers, 1, (T)a);                                              \
  CHECK(unsigned long, integers, 1, (T)a)

int main(void) {
  ALL(float, f);
  ALL(double, );
  ALL(long double, l);
  CHECK(float, reals, 1, ((pair){a, b} / (pair){b, 3})[1]);
}

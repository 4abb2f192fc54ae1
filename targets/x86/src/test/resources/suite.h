/* What the checks of a Suite may use. */
#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *label, *last_failure;
static int checks;

static void same(int equal) {
  checks++;
  if (!equal && label != last_failure) puts(last_failure = label);
}

static void same_real(_Float128 a, _Float128 b) { same(a != a ? b != b : a == b && !signbit(a) == !signbit(b)); }

static const _Float128 reals[] = {0.0, -0.0, 1, -1, 0.5, -0.49999999999999994, 2.5, -3.5, 1.0f128 / 3, 8388609, 0x1p63, -1e30,
                                  0x1p-140, -0x1p-1040, 0x1p-16400f128, INFINITY, -INFINITY, NAN, -NAN};

#define SAME(a, b) same((a) == (b))
#define SAME_REAL same_real
#define EACH(type, x) for (type x, *x##_more = &x; x##_more; x##_more = NULL) \
  for (size_t x##_at = 0; x##_at < sizeof reals / sizeof *reals && (x = reals[x##_at], 1); x##_at++)
/* The bit of an fcmp condition, and of an is.fpclass mask, that these values test. */
#define RELATION(a, b) (a == b ? 0 : a > b ? 1 : a < b ? 2 : 3)
#define CLASS(a) (a != a ? 1 : signbit(a) ? 5 - MAGNITUDE(a) : 6 + MAGNITUDE(a))
#define MAGNITUDE(a) __builtin_fpclassify(0, 3, 2, 1, 0, a)
#define BEFORE(a, b) (a < b || (a == b && signbit(a)))

/* A hash of what a statement does to these bytes. */
#define EFFECT(statement) (reset(), statement, hash())
static unsigned char bytes[800];

static void reset(void) {
  for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = i % 251;
}

static unsigned long hash(void) {
  unsigned long hash = 0;
  for (size_t i = 0; i < sizeof bytes; i++) hash = hash * 1000003 + bytes[i];
  return hash;
}

/* Tries the values around each key, also with other high bits. Key i gives i / run, and any other value gives -1. */
static void check_switch(int function(__int128), int bits, const long *keys, int count, int run) {
  for (int near = 0; near <= count; near++) {
    for (int i = 0; i < 15; i++) {
      unsigned __int128 value = (__int128)keys[near] + i % 5 - 2 + ((__int128)(i >= 5) << i / 5 * 32);
      int expected = -1;
      for (int k = 0; k < count; k++) expected = (value ^ (__int128)keys[k]) << (128 - bits) ? expected : k / run;
      SAME(function(value), expected);
    }
  }
}

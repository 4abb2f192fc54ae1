/* What inline assembly does alike on all targets. The file that includes this one gives the instructions. */
#define CHECK(condition) if (!(condition)) return __LINE__
#define APART __attribute__((noinline)) static

static volatile long one = 1;

APART void touch(void *object) { __asm__ volatile("" : : "r"(object) : "memory"); }

/* The output is used behind each label, and where the ways meet again. */
APART long classify(long x, long kept) {
  long next;
  __asm__ goto(NEXT "\n" IF_ZERO "%l[zero]\n" IF_NEGATIVE "%l[negative]" : "=&r"(next) : "r"(x) : "cc" : zero, negative);
  touch(&kept);
  kept *= 3;
negative:
  return next + kept;
zero:
  return next + 2 * kept;
}

/* Each round jumps back to the statement itself, with more live values than the clobbers leave registers. */
APART long climb(long x, long a, long b, long c, long d, long e) {
  long next = x;
again:
  x = next;
  a += b, b += c, c += d, d += e, e ^= x;
  __asm__ goto(NEXT "\n" SPOIL "\n" IF_NEGATIVE "%l[again]" : "=&r"(next) : "r"(x) : "cc", SPOILED : again);
  return next + a + b + c + d + e;
}

APART long climb_in_c(long x, long a, long b, long c, long d, long e) {
  do a += b, b += c, c += d, d += e, e ^= x;
  while (x++ < 0);
  return x + a + b + c + d + e;
}

/* Both labels and the fall-through are one block, and the output is never read. */
APART long same_place(long x) {
  long next;
  __asm__ goto(NEXT "\n" IF_ZERO "%l[here]\n" IF_NEGATIVE "%l[there]" : "=&r"(next) : "r"(x) : "cc" : here, there);
here:
there:
  return x;
}

APART long read_write(long x) {
  __asm__(INCREMENT : "+rm"(x) : : "cc");
  __asm__(INCREMENT : "+g"(x) : : "cc");
  __asm__(INCREMENT : "+r,m"(x) : : "cc");
  return x;
}

/* The frame is realigned and dynamic, so it has a base pointer. */
APART long beside_base_pointer(long count) {
  _Alignas(64) volatile long aligned = 40;
  volatile long dynamic[count];
  dynamic[0] = 2;
  touch((void *)&aligned), touch((void *)dynamic);
  __asm__ volatile(SPOIL_BASE : : : BASE);
  return aligned + dynamic[0] + (long)&aligned % 64;
}

APART long constants(void) {
  long negated, widened;
  __asm__(NUMBER "%n1" : "=r"(negated) : "i"(-42));
  __asm__(WHOLE : "=r"(widened) : "r"((_Bool)one));
  return negated + widened;
}

__attribute__((naked, noinline)) static long bare_ninth(long a, long b, long c, long d, long e, long f, long g, long h, long i, ...) {
  __asm__(NINTH);
}

static int common(void) {
  CHECK(classify(5, 100) == 306 && classify(0, 100) == 201 && classify(-5, 100) == 96);
  CHECK(climb(-7 * one, 1, 2, 3, 4, 5) == climb_in_c(-7, 1, 2, 3, 4, 5));
  CHECK(same_place(one) == 1 && same_place(0) == 0 && same_place(-one) == -1);
  CHECK(read_write(39 * one) == 42);
  CHECK(beside_base_pointer(3 * one) == 42);
  CHECK(constants() == 43);
  CHECK(bare_ninth(1, 2, 3, 4, 5, 6, 7, 8, 9) == 9);
  return 0;
}

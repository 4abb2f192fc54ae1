/* Compiled by avr-gcc and by clang with jisel; both builds must print the same. */
#include <avr/io.h>
#include <stdarg.h>
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

static uint32_t hash = 1, seed = 7;
static int constructed;

__attribute__((constructor)) static void construct(void) { constructed = seed; }

static NOINLINE void note(uint64_t value) { hash = hash * 31 + (uint32_t)value + (uint32_t)(value >> 32) * 7; }

static NOINLINE uint64_t next(void) {
  uint64_t value = 0;
  for (int i = 0; i < 4; i++) value = value << 16 | (seed = seed * 1664525 + 1013904223) >> 16;
  return value >> (seed >> 8) % 64 ^ -(uint64_t)(seed >> 31);
}

static void report(const char *name) {
  while (*name) UDR0 = *name++;
  UDR0 = '=';
  for (int i = 0; i < 8; i++, hash >>= 4) UDR0 = 'a' + hash % 16;
  UDR0 = '\n';
}

#define ARITHMETIC(BITS) \
  static NOINLINE void arithmetic##BITS(uint##BITS##_t a, uint##BITS##_t b) { \
    typedef uint##BITS##_t U; \
    int##BITS##_t x = a, y = b; \
    note((U)(a + b)), note((U)(a - b)), note((U)(1u * a * b)), note((U)(a + 0x1234)), note((U)-a), note((U)~a & 0x5a5a); \
    if (b) note(a / b), note(a % b); \
    if (y && y != -1) note(x / y), note(x % y); \
    note((U)(1u * a << b % BITS)), note(a >> b % BITS), note(x >> b % BITS); \
    note((U)(1u * a << 5)), note(a >> 6), note(x >> 3), note(x >> (BITS - 1)); \
    note((U)(1u * a << (BITS / 2 + 1))), note(a >> (BITS / 2 + 3)), note(x >> (BITS / 2 + 2)); \
    note(a < b), note(a <= b), note(x > y), note(x >= y), note(a == b), note(x < 77), note(x < y ? a : b + 1u); \
  }
ARITHMETIC(8) ARITHMETIC(16) ARITHMETIC(32) ARITHMETIC(64)

static NOINLINE long total(int count, ...) {
  va_list list;
  va_start(list, count);
  long sum = 0;
  while (count--) sum = sum * 3 + (count % 2 ? va_arg(list, long) : va_arg(list, int));
  va_end(list);
  return sum;
}

NOINLINE uint64_t many(uint64_t a, char b, uint64_t c, uint32_t d, char e, int f) { return a - b + c * 3 + d - e * 2 + f; }
NOINLINE uint64_t forward(uint64_t a, uint64_t b) { return a / b; }

static NOINLINE void frames(int size) {
  volatile uint16_t large[150];
  volatile char aligned[3] __attribute__((aligned(8))) ;
  volatile char dynamic[size];
  aligned[2] = 3;
  for (int i = 0; i < 150; i++) large[i] = i * size;
  for (int i = 0; i < size; i++) dynamic[i] = i;
  note(total(3, size, 70000L, large[149]) + large[40] + dynamic[size - 1] + aligned[2]);
#ifdef __clang__
  volatile uintptr_t address = (uintptr_t)aligned;
  if (address % 8) note(1);
#endif
}

static const __flash uint32_t primes[] = {2, 3, 65537, 2147483647};
#ifdef __clang__
static void twice(uint64_t) __asm__("twice$over"); /* The assembler ends a statement at a bare dollar sign. */
#endif
static NOINLINE void twice(uint64_t value) { note(value), note(value); }
static void (*volatile actions[])(uint64_t) = {note, twice};

static NOINLINE void control(unsigned choice) {
  static void *const labels[] = {&&even, &&odd};
  switch (choice % 8) {
    case 0: note(primes[choice / 8 % 4]); break;
    case 1: actions[choice / 8 % 2](choice); break;
    case 2: actions[0] = actions[0] == note ? twice : note; break;
    case 3: frames(choice % 50 + 1); break;
    case 4: note((long)((float)choice * 1.5f / 4) + ((float)choice > 9000.f)); break;
    case 6: note(many(next(), 1, 2, 3, 4, choice)), note(forward(next(), choice)); break;
  }
  goto *labels[choice % 2];
even:
  note(2);
odd:
  note(constructed);
}

/* The branches around this body are too long for rjmp. */
#define TEN(x) x x x x x x x x x x
static NOINLINE void long_branches(int count) {
  static volatile uint64_t sink;
  while (count--) { TEN(TEN(sink += count;)) }
  note(sink);
}

int main(void) {
  UCSR0B = _BV(TXEN0);
  for (int i = 0; i < 60; i++) {
    uint64_t a = next(), b = i % 8 ? next() : a;
    arithmetic8(a, b), arithmetic16(a, b), arithmetic32(a, b), arithmetic64(a, b);
  }
  report("arithmetic");
  for (int i = 0; i < 100; i++) control(next());
  long_branches(seed % 4 + 2);
  report("control");
  asm volatile("" ::: "memory");
  return 0;
}

/* Runs each function on several inputs and prints a hash of all that it wrote, with no C library. */
typedef unsigned long long u64;
extern void (*const functions[])(unsigned char *, unsigned char *);
unsigned char global[512];
static unsigned char memory[512] __attribute__((aligned(64))), results[4096] __attribute__((aligned(64)));
static u64 hash;

#ifdef __aarch64__
__asm__(".text\n.globl _start\n_start: bl run");
#else
__asm__(".text\n.globl _start\n_start: call run");
#endif

#ifdef __x86_64__
enum { WRITE = 1, EXIT = 60 };
static void system_call(long number, long a, const void *b, long c) {
  __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c) : "rcx", "r11", "memory");
}
#elif defined __aarch64__
enum { WRITE = 64, EXIT = 93 };
static void system_call(long number, long a, const void *b, long c) {
  register long x0 __asm__("x0") = a, x1 __asm__("x1") = (long)b, x2 __asm__("x2") = c, x8 __asm__("x8") = number;
  __asm__ volatile("svc #0" : "+r"(x0) : "r"(x1), "r"(x2), "r"(x8) : "memory");
}
/* libgcc's atomic helpers ask for the processor's features. */
unsigned long __getauxval(unsigned long type) { return 0; }
#else
enum { WRITE = 64, EXIT = 93 };
static void system_call(long number, long a, const void *b, long c) {
  register long a0 __asm__("a0") = a, a1 __asm__("a1") = (long)b, a2 __asm__("a2") = c, a7 __asm__("a7") = number;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}
#endif

void *memcpy(void *to, const void *from, __SIZE_TYPE__ count) {
  while (count--) ((volatile char *)to)[count] = ((const char *)from)[count];
  return to;
}

double trunc(double x) { return __builtin_fabs(x) < 0x1p52 ? __builtin_copysign((long long)x, x) : x; }
double floor(double x) { return trunc(x) > x ? trunc(x) - 1 : trunc(x); }
double fmin(double x, double y) { return x < y ? x : y; }
double fmax(double x, double y) { return x > y ? x : y; }
float fminf(float x, float y) { return fmin(x, y); }
float fmaxf(float x, float y) { return fmax(x, y); }
float truncf(float x) { return trunc(x); }
float floorf(float x) { return floor(x); }

/* What libatomic does for a single thread. */
void load(__SIZE_TYPE__ size, void *from, void *to) __asm__("__atomic_load");
void load(__SIZE_TYPE__ size, void *from, void *to) { memcpy(to, from, size); }
void store(__SIZE_TYPE__ size, void *to, void *from) __asm__("__atomic_store");
void store(__SIZE_TYPE__ size, void *to, void *from) { memcpy(to, from, size); }
_Bool swap(__SIZE_TYPE__ size, char *at, char *expected, void *wanted) __asm__("__atomic_compare_exchange");
_Bool swap(__SIZE_TYPE__ size, char *at, char *expected, void *wanted) {
  for (unsigned i = 0; i < size; i++)
    if (at[i] != expected[i]) return memcpy(expected, at, size), 0;
  return memcpy(at, wanted, size), 1;
}

#define SIZED(type, size)                                                                     \
  type load##size(type *from) __asm__("__atomic_load_" #size);                                \
  type load##size(type *from) { return *from; }                                               \
  void store##size(type *to, type value) __asm__("__atomic_store_" #size);                    \
  void store##size(type *to, type value) { *to = value; }                                     \
  _Bool swap##size(char *at, char *expected, type wanted) __asm__("__atomic_compare_exchange_" #size); \
  _Bool swap##size(char *at, char *expected, type wanted) { return swap(size, at, expected, &wanted); }
#ifdef __SIZEOF_INT128__
SIZED(__int128, 16)
#else
SIZED(u64, 8)
#endif

static void mix(const void *bytes, unsigned count) {
  for (unsigned i = 0; i < count; i++) hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3;
}

u64 opaque(u64 a, u64 b, u64 c, u64 d, u64 e, u64 f, u64 g, u64 h, double x) {
  u64 all[] = {a, b, c, d, e, f, g, h};
  mix(all, sizeof all);
  mix(&x, sizeof x);
  return hash;
}

void run(void) {
  static const unsigned char edges[] = {0, 0, 0, 0xFF, 0xFF, 0x80, 0x7F, 1};
  for (int f = 0; functions[f]; f++) {
    u64 state = hash = 1;
    for (int round = 0; round < 12; round++) {
      for (int i = 0; i < 512; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        int repeats = round % 4 == 3 && i > 0 && state >> 20 & 15;
        memory[i] = repeats ? memory[i - 1] : round % 2 ? edges[state >> 61] : state >> 56;
        global[i] = state >> 48;
      }
      for (int i = 0; i < 1024; i++) results[i] = 0;
      functions[f](memory, results);
      mix(memory, sizeof memory);
      mix(global, sizeof global);
      mix(results, 1024);
    }
    char line[17] = {[16] = '\n'};
    for (int i = 0; i < 16; i++) line[i] = "0123456789abcdef"[hash >> 4 * i & 15];
    system_call(WRITE, 1, line, sizeof line);
  }
  system_call(EXIT, 0, 0, 0);
}

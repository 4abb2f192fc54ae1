// Atomics, thread-local variables, guaranteed tail calls, frames and symbols.
#include <pthread.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define ORDER __ATOMIC_SEQ_CST
#define NOINLINE __attribute__((noinline))

struct {
  uint8_t b[4];
  uint16_t h[2];
  uint32_t w, most, mask;
  uint64_t d;
  _Alignas(16) unsigned __int128 q;
  _Atomic double f;
} shared;
static _Thread_local int own = 5;
_Thread_local long zeroed[3];
int common_cell;
extern int absent __attribute__((weak));

static void *work(void *start) {
  for (unsigned i = 0; i < 2000; i++) {
    __atomic_fetch_add(&shared.b[i % 4], i % 4 + 1, ORDER);
    __atomic_fetch_sub(&shared.h[i % 2], 3, __ATOMIC_RELAXED);
    __atomic_fetch_xor(&shared.w, i * (uintptr_t)start, __ATOMIC_ACQ_REL);
    __atomic_fetch_max(&shared.most, i << 20, ORDER);
    __atomic_fetch_or(&shared.mask, 1u << i % 29, ORDER);
    __atomic_fetch_add(&shared.q, (unsigned __int128)i << 60, ORDER);
    uint64_t seen = __atomic_load_n(&shared.d, __ATOMIC_ACQUIRE);
    while (!__atomic_compare_exchange_n(&shared.d, &seen, seen + ((uint64_t)i << 30), 1, ORDER, ORDER)) {}
    shared.f += 0.5;
    own += (intptr_t)start;
    zeroed[i % 3]++;
  }
  __atomic_thread_fence(ORDER);
  return (void *)(own + zeroed[1]);
}

static void atomics(void) {
  pthread_t threads[3];
  for (intptr_t i = 0; i < 3; i++) pthread_create(&threads[i], 0, work, (void *)(i + 2));
  for (int i = 0; i < 3; i++) {
    void *result;
    pthread_join(threads[i], &result);
    printf("%ld ", (long)result);
  }
  uint8_t wrong = 1, right = shared.b[2];
  printf("%d ", __atomic_compare_exchange_n(&shared.b[2], &wrong, 9, 0, ORDER, ORDER));
  printf("%d ", __atomic_compare_exchange_n(&shared.b[2], &right, 200, 0, ORDER, ORDER));
  printf("%d %d ", wrong, __atomic_exchange_n(&shared.h[1], 40000, ORDER));
  __atomic_store_n(&shared.b[0], __atomic_fetch_nand(&shared.b[1], 0x5a, ORDER), ORDER);
  printf("%d %d %d %d %d %d %x %x %x %lx %lx %g %d\n", shared.b[0], shared.b[1], shared.b[2], shared.b[3], shared.h[0],
         shared.h[1], shared.w, shared.most, shared.mask, shared.d, (long)(shared.q >> 56), shared.f, own);
}

NOINLINE static long spin(long n, long a, long b, long c, long d, long e, long f, long g, long h, long i) {
  if (n == 0) return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i;
  __attribute__((musttail)) return spin(n - 1, i, a, b, c, d, e, f, g, h + 1);
}

NOINLINE static int fill(int n) {
  volatile char fixed[70000], varying[n];
  fixed[0] = fixed[69999] = varying[0] = varying[n - 1] = 3;
  return fixed[0] + varying[n - 1];
}

NOINLINE static int is_called_from(void *function) {
  return (uintptr_t)__builtin_return_address(0) - (uintptr_t)function < 4096 && __builtin_frame_address(0) != 0;
}

static jmp_buf back;
NOINLINE static void leap(int n) { longjmp(back, n); }

static int seven(void) { return 7; }
#ifdef __x86_64__
static void *choose(void) { return seven; }
int chosen(void) __attribute__((ifunc("choose")));
#else
#define chosen seven
#endif

int main(int argc, char **argv) {
  atomics();
  printf("%ld %d\n", spin(3000000 + argc, 1, 2, 3, 4, 5, 6, 7, 8, 9), fill(20000 + argc));
  printf("%d %d %d %d\n", is_called_from(main), chosen(), &absent == 0, common_cell);
  volatile int leaps = 0;
  if (setjmp(back) < 3) leap(++leaps);
  printf("%d\n", leaps);
}

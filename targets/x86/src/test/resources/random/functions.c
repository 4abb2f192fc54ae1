/* Runs each random function on several inputs, and prints a hash of everything that it wrote. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

extern void (*const functions[])(unsigned char *, unsigned char *);
unsigned char global[512];
static unsigned char memory[512], results[4096];
static uint64_t hash;

static void mix(const void *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3;
}

/* Notes its arguments, and spoils every register that a call may spoil. */
uint64_t opaque(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f, uint64_t g, uint64_t h, double x) {
  uint64_t all[] = {a, b, c, d, e, f, g, h, (uintptr_t)__builtin_frame_address(0) % 16};
  mix(all, sizeof all);
  mix(&x, sizeof x);
  __asm__ volatile(".irp r, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n movq $-77, %%\\r\n .endr\n"
                   ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n movq %%rcx, %%xmm\\n\n .endr"
                   ::: "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "memory");
  return hash;
}

int main(void) {
  static const unsigned char edges[] = {0, 0, 0, 0xFF, 0xFF, 0x80, 0x7F, 1};
  setvbuf(stdout, NULL, _IOLBF, 0);
  for (int f = 0; functions[f]; f++) {
    uint64_t state = hash = 1;
    for (int round = 0; round < 16; round++) {
      for (int i = 0; i < 512; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        int repeats = round % 4 == 3 && i > 0 && state >> 20 & 15;
        memory[i] = repeats ? memory[i - 1] : round % 2 ? edges[state >> 61] : state >> 56;
        global[i] = state >> 48;
      }
      memset(results, 0, sizeof results);
      functions[f](memory, results);
      mix(memory, sizeof memory);
      mix(global, sizeof global);
      mix(results, sizeof results);
    }
    printf("f%d %016lx\n", f, hash);
  }
  return 0;
}

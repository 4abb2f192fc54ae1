/* Runs each test on several inputs, and prints a hash of all that it wrote. */
#include <stdio.h>
#include <string.h>

extern struct { void (*code)(void *, void *); const char *name; } tests[];

int main(void) {
  for (int t = 0; tests[t].code; t++) {
    unsigned long state = 1, hash = 0;
    for (int round = 0; round < 24; round++) {
      unsigned in[64], out[32] = {0};
      for (int i = 0; i < 64; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        /* Small bytes make useful indices and amounts, and the other masks give extremes and equal lanes. */
        static const unsigned masks[] = {-1, 0x1f1f1f1f, 0x80808080, 0x81030107};
        in[i] = state >> 32 & masks[round % 4];
        /* Floats are kept near 1, since IR leaves the bits of a NaN open. */
        if (strstr(tests[t].name, "_f")) in[i] = (in[i] & 0x80ffffff) | (round & 4 ? 0x40000000 : 0x3f000000);
      }
      tests[t].code(in, out);
      for (int i = 0; i < 32; i++) hash = (hash ^ out[i]) * 0x100000001b3;
    }
    printf("%s %lx\n", tests[t].name, hash);
  }
}

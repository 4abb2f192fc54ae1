/* For a chip with 128 bytes of RAM. */
#include <stdint.h>

__attribute__((noinline)) static uint8_t depth(volatile uint8_t *outer, uint8_t left) {
  volatile uint8_t own[3] = {left, *outer, 7};
  return left ? depth(own, left - 1) + own[1] * own[2] : own[1];
}

uint8_t test(void) {
  volatile uint8_t first = 4;
  return depth(&first, 2) != 1 + 7 * (4 + 2);
}

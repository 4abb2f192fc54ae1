/* Prints "verdict A" if test() returns 0, and stops simavr. Built by avr-gcc. */
#include <avr/io.h>

/* simavr's tag 11 names a register whose writes go to its console. */
__attribute__((section(".mmcu"), used)) const struct {
  uint8_t tag, length;
  volatile void *address;
} console = {11, 2, &EEDR};

#ifdef __AVR_3_BYTE_PC__
/* Puts the code under test beyond 128 KB, where a pointer reaches it only through a stub. */
asm(".section .text\n.space 140000");
#endif

uint8_t test(void);

long from_the_stack(long (*callee)(long, long, long, long, long, int)) { return callee(1, 2, 3, 4, 50000, 600); }

int main(void) {
  uint8_t verdict = test();
  for (const char *text = "verdict "; *text; text++) EEDR = *text;
  EEDR = 'A' + verdict;
  EEDR = '\r';
  for (;;) asm volatile("cli\nsleep");
}

/* The C library of this target is largely inline assembly. */
#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <util/crc16.h>
#include <util/delay_basic.h>

#define CHECK(condition) if (!(condition)) return __LINE__

static volatile uint8_t one = 1;
static const uint32_t table[] __attribute__((section(".progmem.data"))) = {0x11223344, 0x55667788};

__attribute__((naked, noinline)) static uint8_t doubled(uint8_t x) { __asm__("lsl r24\n ret"); }

int test(void) {
  cli();
  _delay_loop_2(3 * one);
  CHECK(pgm_read_dword(&table[one]) == 0x55667788 && pgm_read_byte((const char *)table + one) == 0x33);
  CHECK(_crc16_update(0xffff, one) == 0x807e && _crc_xmodem_update(0, one) == 0x1021);
  uint32_t sum = 0xffffff * one;
  __asm__("subi %A0, -1\n sbci %B0, -1\n sbci %C0, -1\n sbci %D0, -1" : "+d"(sum));
  CHECK(sum == 0x1000000);
  uint8_t bytes[2] = {one, 7}, *next = bytes, first, second;
  __asm__("ld %0, %a2+\n ld __tmp_reg__, %3\n mov %1, __tmp_reg__" : "=&r"(first), "=r"(second), "+x"(next) : "Q"(bytes[1]) : "memory");
  CHECK(first == 1 && second == 7 && next == bytes + 1);
  CHECK(doubled(21 * one) == 42);
  __asm__ goto("sbrc %0, 0\n rjmp %l[odd]" : : "r"(one) : : odd);
  return __LINE__;
odd:
  return 0;
}

int main(void) {
  UCSR0B = 1 << TXEN0;
  for (const char *text = test() ? "wrong\n" : "right\n"; *text; text++) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = *text;
  }
}

/* What firmware does, and what differs between chips. test() returns the number of the first check that fails. */
#include <avr/io.h>
#include <stdint.h>

#define NOINLINE __attribute__((noinline))
#ifndef TIMSK0
#define TIMSK0 TIMSK
#endif
#ifndef TIMER0_OVF_vect
#define TIMER0_OVF_vect TIM0_OVF_vect
#endif

static volatile uint8_t three = 3, ticks, torn;
static uint16_t shared __attribute__((aligned(2)));
static volatile uint16_t product;

static NOINLINE void tick(void) {
#if FLASHEND > 0xffff
  RAMPZ = 0;
#endif
  product = product * three + ticks++;
}

/* Both bytes of the shared word are equal, unless an access is split. */
__attribute__((signal, used)) void TIMER0_OVF_vect(void) {
  uint16_t seen = __atomic_fetch_xor(&shared, 0xffff, __ATOMIC_SEQ_CST);
  torn |= seen ^ seen >> 8;
  tick();
}

static NOINLINE uint8_t survives_interrupts(void) {
  uint8_t bad = 0;
#if FLASHEND > 0xffff
  RAMPZ = 1;
#endif
  TIMSK0 = _BV(TOIE0);
  TCCR0B = _BV(CS00);
  SREG = 0x80;
  for (uint16_t i = 0; ticks < 200; i++) {
    uint16_t seen = __atomic_load_n(&shared, __ATOMIC_ACQUIRE);
    bad |= seen ^ seen >> 8 | (uint16_t)(i * three) != (uint16_t)(i + i + i);
    __atomic_store_n(&shared, (i & 255) * 0x101, __ATOMIC_RELEASE);
    __atomic_fetch_xor(&shared, 0x5555, __ATOMIC_SEQ_CST);
  }
  TIMSK0 = 0;
#if FLASHEND > 0xffff
  bad |= RAMPZ != 1;
#endif
  return !bad && !torn && SREG & 0x80;
}

static NOINLINE uint8_t exchanges(void) {
  uint16_t expected = 1;
  SREG = 0;
  __atomic_store_n(&shared, 0x1ff, __ATOMIC_SEQ_CST);
  return !__atomic_compare_exchange_n(&shared, &expected, 2, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) && expected == 0x1ff &&
         __atomic_compare_exchange_n(&shared, &expected, 0x2ff, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) &&
         __atomic_add_fetch(&shared, 1, __ATOMIC_SEQ_CST) == 0x300 && !(SREG & 0x80);
}

struct entry { char name[9]; uint16_t value; };
static const __flash struct entry entries[] = {{"first", 1}, {"second", 0x1234}, {"third", 3}};
static NOINLINE void fetch(struct entry *to, uint8_t index) { *to = entries[index]; }

static NOINLINE uint8_t choose(uint8_t which) {
  switch (which) {
    case 0: return three;
    case 1: return three + 10;
    case 2: return three << 3;
    case 3: return three ^ 77;
    case 4: return -three;
    case 5: return ticks;
    default: return 0;
  }
}

long from_the_stack(long (*)(long, long, long, long, long, int));
static long sum(long a, long b, long c, long d, long e, int f) { return a + b + c + d + e + f; }
static uint8_t (*volatile chosen)(uint8_t) = choose;

uint8_t test(void) {
  struct entry copy;
  fetch(&copy, three - 2);
  if (copy.name[5] != 'd' || copy.value != 0x1234) return 1;
  if (chosen(three) != (3 ^ 77) || chosen(1) != 13) return 2;
  if (from_the_stack(sum) != 50610) return 3;
  if ((uint8_t)(three * (three + 100)) != 53 || (three + 300) * (three + 40) != 13029) return 4;
  if ((three + 70000L) * three != 210009 || (uint8_t)(three + 200) / 7 != 29) return 5;
  DDRB = 0xff;
  PORTB = 0x11;
  PORTB |= 4;
  PORTB &= ~1;
  if (PORTB != 0x14) return 6;
  if (!survives_interrupts()) return 7;
  return exchanges() ? 0 : 8;
}

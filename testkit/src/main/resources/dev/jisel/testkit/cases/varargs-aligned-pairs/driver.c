#include "check.h"

#include <stdarg.h>
typedef unsigned __int128 u128;
#define WIDE(hi, lo) ((u128)(hi) << 64 | (lo))
void ir_send(void);
static int calls;

void c_pairs(int64_t first, ...) {
  va_list ap;
  va_start(ap, first);
  CHECK(first == 1);
  CHECK(va_arg(ap, u128) == WIDE(0x7100000000000001, 0x8200000000000001));
  CHECK(va_arg(ap, double) == 2.5);
  CHECK(va_arg(ap, _Float128) == 0x1.0200000000000000000000001232p0f128);
  CHECK(va_arg(ap, int64_t) == 3);
  va_end(ap);
  calls++;
}

void c_skip_last(int64_t first, ...) {
  va_list ap;
  va_start(ap, first);
  for (int i = 2; i <= 7; i++) CHECK(va_arg(ap, int64_t) == i);
  CHECK(va_arg(ap, u128) == WIDE(0x7100000000000003, 0x8200000000000003));
  CHECK(va_arg(ap, int64_t) == 8);
  CHECK(va_arg(ap, u128) == WIDE(0x7100000000000004, 0x8200000000000004));
  va_end(ap);
  calls++;
}

void c_doubles(double first, ...) {
  va_list ap;
  va_start(ap, first);
  CHECK(first == 0.5);
  for (int i = 1; i <= 10; i++) CHECK(va_arg(ap, double) == i + 0.5);
  va_end(ap);
  calls++;
}

int main(void) {
  ir_send();
  CHECK(calls == 3);
  return failures != 0;
}

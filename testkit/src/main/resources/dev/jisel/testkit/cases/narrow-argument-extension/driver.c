#include "check.h"

void ir_send(int64_t);
static int64_t x;
static int calls;

void c_take(int bit, int s8, int u8, int s16, int u16, int less, int64_t p, int64_t q,
            int ms8, int mu8, int ms16, int mu16, int mbit) {
  calls++;
  CHECK(bit == (x & 1));
  CHECK(s8 == (int8_t)x);
  CHECK(u8 == (uint8_t)x);
  CHECK(s16 == (int16_t)x);
  CHECK(u16 == (uint16_t)x);
  CHECK(less == (x < 0));
  CHECK(p == 7 && q == 8);
  CHECK(ms8 == (int8_t)x);
  CHECK(mu8 == (uint8_t)x);
  CHECK(ms16 == (int16_t)x);
  CHECK(mu16 == (uint16_t)x);
  CHECK(mbit == (x & 1));
}

int main(void) {
  static const int64_t in[] = {0x1234567812349abd, -0x0123456701238cce, -1, 0x7f00};
  for (int i = 0; i < 4; i++) ir_send(x = in[i]);
  CHECK(calls == 4);
  return failures != 0;
}

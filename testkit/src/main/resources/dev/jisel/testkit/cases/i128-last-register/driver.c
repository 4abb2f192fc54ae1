#include "check.h"

typedef unsigned __int128 u128;
#define WIDE(hi, lo) ((u128)(hi) << 64 | (lo))
extern union { int64_t as_i64; u128 as_i128; char size[16]; } seen[11];
static int calls;

u128 ir_take_after5(int64_t, int64_t, int64_t, int64_t, int64_t, u128, int64_t, int64_t);
void ir_send_after5(void);

u128 c_take_after5(int64_t a0, int64_t a1, int64_t a2, int64_t a3, int64_t a4, u128 a5, int64_t a6, int64_t a7) {
  calls++;
  CHECK(a0 == 1000);
  CHECK(a1 == 1001);
  CHECK(a2 == 1002);
  CHECK(a3 == 1003);
  CHECK(a4 == 1004);
  CHECK(a5 == WIDE(0x7100000000000005, 0x8200000000000005));
  CHECK(a6 == 1006);
  CHECK(a7 == 1007);
  return a5;
}

u128 ir_take_after7(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, u128, int64_t);
void ir_send_after7(void);

u128 c_take_after7(int64_t a0, int64_t a1, int64_t a2, int64_t a3, int64_t a4, int64_t a5, int64_t a6, u128 a7, int64_t a8) {
  calls++;
  CHECK(a0 == 1000);
  CHECK(a1 == 1001);
  CHECK(a2 == 1002);
  CHECK(a3 == 1003);
  CHECK(a4 == 1004);
  CHECK(a5 == 1005);
  CHECK(a6 == 1006);
  CHECK(a7 == WIDE(0x7100000000000007, 0x8200000000000007));
  CHECK(a8 == 1008);
  return a7;
}

u128 ir_take_after9(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, u128, int64_t);
void ir_send_after9(void);

u128 c_take_after9(int64_t a0, int64_t a1, int64_t a2, int64_t a3, int64_t a4, int64_t a5, int64_t a6, int64_t a7, int64_t a8, u128 a9, int64_t a10) {
  calls++;
  CHECK(a0 == 1000);
  CHECK(a1 == 1001);
  CHECK(a2 == 1002);
  CHECK(a3 == 1003);
  CHECK(a4 == 1004);
  CHECK(a5 == 1005);
  CHECK(a6 == 1006);
  CHECK(a7 == 1007);
  CHECK(a8 == 1008);
  CHECK(a9 == WIDE(0x7100000000000009, 0x8200000000000009));
  CHECK(a10 == 1010);
  return a9;
}

int main(void) {
  memset(seen, 0, sizeof seen);
  CHECK(ir_take_after5(1000, 1001, 1002, 1003, 1004, WIDE(0x7100000000000005, 0x8200000000000005), 1006, 1007) == WIDE(0x7100000000000005, 0x8200000000000005));
  CHECK(seen[0].as_i64 == 1000);
  CHECK(seen[1].as_i64 == 1001);
  CHECK(seen[2].as_i64 == 1002);
  CHECK(seen[3].as_i64 == 1003);
  CHECK(seen[4].as_i64 == 1004);
  CHECK(seen[5].as_i128 == WIDE(0x7100000000000005, 0x8200000000000005));
  CHECK(seen[6].as_i64 == 1006);
  CHECK(seen[7].as_i64 == 1007);
  ir_send_after5();
  CHECK(seen[0].as_i128 == WIDE(0x7100000000000005, 0x8200000000000005));

  memset(seen, 0, sizeof seen);
  CHECK(ir_take_after7(1000, 1001, 1002, 1003, 1004, 1005, 1006, WIDE(0x7100000000000007, 0x8200000000000007), 1008) == WIDE(0x7100000000000007, 0x8200000000000007));
  CHECK(seen[0].as_i64 == 1000);
  CHECK(seen[1].as_i64 == 1001);
  CHECK(seen[2].as_i64 == 1002);
  CHECK(seen[3].as_i64 == 1003);
  CHECK(seen[4].as_i64 == 1004);
  CHECK(seen[5].as_i64 == 1005);
  CHECK(seen[6].as_i64 == 1006);
  CHECK(seen[7].as_i128 == WIDE(0x7100000000000007, 0x8200000000000007));
  CHECK(seen[8].as_i64 == 1008);
  ir_send_after7();
  CHECK(seen[0].as_i128 == WIDE(0x7100000000000007, 0x8200000000000007));

  memset(seen, 0, sizeof seen);
  CHECK(ir_take_after9(1000, 1001, 1002, 1003, 1004, 1005, 1006, 1007, 1008, WIDE(0x7100000000000009, 0x8200000000000009), 1010) == WIDE(0x7100000000000009, 0x8200000000000009));
  CHECK(seen[0].as_i64 == 1000);
  CHECK(seen[1].as_i64 == 1001);
  CHECK(seen[2].as_i64 == 1002);
  CHECK(seen[3].as_i64 == 1003);
  CHECK(seen[4].as_i64 == 1004);
  CHECK(seen[5].as_i64 == 1005);
  CHECK(seen[6].as_i64 == 1006);
  CHECK(seen[7].as_i64 == 1007);
  CHECK(seen[8].as_i64 == 1008);
  CHECK(seen[9].as_i128 == WIDE(0x7100000000000009, 0x8200000000000009));
  CHECK(seen[10].as_i64 == 1010);
  ir_send_after9();
  CHECK(seen[0].as_i128 == WIDE(0x7100000000000009, 0x8200000000000009));

  CHECK(calls == 3);
  return failures != 0;
}

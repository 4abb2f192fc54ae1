#include "check.h"

extern union { int64_t as_i64; double as_double; float as_float; char size[16]; } seen[20];
static int calls;

float ir_take_spill(double, double, double, double, double, double, double, double, float, int64_t, double, float);
void ir_send_spill(void);

float c_take_spill(double a0, double a1, double a2, double a3, double a4, double a5, double a6, double a7, float a8, int64_t a9, double a10, float a11) {
  calls++;
  CHECK(a0 == 0.25);
  CHECK(a1 == 1.25);
  CHECK(a2 == 2.25);
  CHECK(a3 == 3.25);
  CHECK(a4 == 4.25);
  CHECK(a5 == 5.25);
  CHECK(a6 == 6.25);
  CHECK(a7 == 7.25);
  CHECK(a8 == -8.5f);
  CHECK(a9 == 1009);
  CHECK(a10 == 10.25);
  CHECK(a11 == -11.5f);
  return a8;
}

float ir_take_full(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, double, double, double, double, double, double, double, float, double, float, float, int64_t, double);
void ir_send_full(void);

float c_take_full(int64_t a0, int64_t a1, int64_t a2, int64_t a3, int64_t a4, int64_t a5, int64_t a6, double a7, double a8, double a9, double a10, double a11, double a12, double a13, float a14, double a15, float a16, float a17, int64_t a18, double a19) {
  calls++;
  CHECK(a0 == 1000);
  CHECK(a1 == 1001);
  CHECK(a2 == 1002);
  CHECK(a3 == 1003);
  CHECK(a4 == 1004);
  CHECK(a5 == 1005);
  CHECK(a6 == 1006);
  CHECK(a7 == 7.25);
  CHECK(a8 == 8.25);
  CHECK(a9 == 9.25);
  CHECK(a10 == 10.25);
  CHECK(a11 == 11.25);
  CHECK(a12 == 12.25);
  CHECK(a13 == 13.25);
  CHECK(a14 == -14.5f);
  CHECK(a15 == 15.25);
  CHECK(a16 == -16.5f);
  CHECK(a17 == -17.5f);
  CHECK(a18 == 1018);
  CHECK(a19 == 19.25);
  return a16;
}

int main(void) {
  memset(seen, 0, sizeof seen);
  CHECK(ir_take_spill(0.25, 1.25, 2.25, 3.25, 4.25, 5.25, 6.25, 7.25, -8.5f, 1009, 10.25, -11.5f) == -8.5f);
  CHECK(seen[0].as_double == 0.25);
  CHECK(seen[1].as_double == 1.25);
  CHECK(seen[2].as_double == 2.25);
  CHECK(seen[3].as_double == 3.25);
  CHECK(seen[4].as_double == 4.25);
  CHECK(seen[5].as_double == 5.25);
  CHECK(seen[6].as_double == 6.25);
  CHECK(seen[7].as_double == 7.25);
  CHECK(seen[8].as_float == -8.5f);
  CHECK(seen[9].as_i64 == 1009);
  CHECK(seen[10].as_double == 10.25);
  CHECK(seen[11].as_float == -11.5f);
  ir_send_spill();
  CHECK(seen[0].as_float == -8.5f);

  memset(seen, 0, sizeof seen);
  CHECK(ir_take_full(1000, 1001, 1002, 1003, 1004, 1005, 1006, 7.25, 8.25, 9.25, 10.25, 11.25, 12.25, 13.25, -14.5f, 15.25, -16.5f, -17.5f, 1018, 19.25) == -16.5f);
  CHECK(seen[0].as_i64 == 1000);
  CHECK(seen[1].as_i64 == 1001);
  CHECK(seen[2].as_i64 == 1002);
  CHECK(seen[3].as_i64 == 1003);
  CHECK(seen[4].as_i64 == 1004);
  CHECK(seen[5].as_i64 == 1005);
  CHECK(seen[6].as_i64 == 1006);
  CHECK(seen[7].as_double == 7.25);
  CHECK(seen[8].as_double == 8.25);
  CHECK(seen[9].as_double == 9.25);
  CHECK(seen[10].as_double == 10.25);
  CHECK(seen[11].as_double == 11.25);
  CHECK(seen[12].as_double == 12.25);
  CHECK(seen[13].as_double == 13.25);
  CHECK(seen[14].as_float == -14.5f);
  CHECK(seen[15].as_double == 15.25);
  CHECK(seen[16].as_float == -16.5f);
  CHECK(seen[17].as_float == -17.5f);
  CHECK(seen[18].as_i64 == 1018);
  CHECK(seen[19].as_double == 19.25);
  ir_send_full();
  CHECK(seen[0].as_float == -16.5f);

  CHECK(calls == 2);
  return failures != 0;
}

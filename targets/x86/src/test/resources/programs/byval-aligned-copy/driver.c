#include "check.h"

struct odd { unsigned char b[19]; };
struct wide { _Alignas(32) int64_t v[4]; };
int64_t ir_take(struct odd, struct wide, int64_t, struct odd);
int64_t ir_send(struct odd *, struct wide *);
static _Alignas(8) struct odd odd;
static struct wide wide = {{100, 200, 300, 400}};

int64_t c_take(struct odd a, struct wide w, int64_t k, struct odd b) {
  CHECK(memcmp(&a, &odd, sizeof a) == 0);
  *(volatile unsigned char *)&a.b[0] = 0xee;
  CHECK(memcmp(&b, &odd, sizeof b) == 0);
  CHECK(memcmp(&w, &wide, sizeof w) == 0);
  return k;
}

int main(void) {
  for (int i = 0; i < 19; i++) odd.b[i] = i + 1;
  CHECK(ir_take(odd, wide, 5000, odd) == 19 + 18 + 400 + 5000);
  CHECK(ir_send(&odd, &wide) == 77);
  CHECK(odd.b[0] == 1 && odd.b[18] == 19);
  return failures != 0;
}

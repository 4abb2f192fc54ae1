#include "check.h"

#include <stdarg.h>
typedef unsigned __int128 u128;
#define WIDE(hi, lo) ((u128)(hi) << 64 | (lo))
struct five { int64_t v[5]; };
int64_t ir_send(void);
struct five ir_collect(int64_t, double, ...);

int64_t c_walk(va_list *ap) {
  CHECK(va_arg(*ap, double) == 2.5);
  CHECK(va_arg(*ap, u128) == WIDE(0x7100000000000001, 0x8200000000000001));
  return va_arg(*ap, int64_t);
}

struct five c_collect(int64_t n, double named, ...) {
  va_list ap;
  va_start(ap, named);
  CHECK(named == 1.5);
  struct five r = {{n, 0, 0, 0, 10 * c_walk(&ap)}};
  va_end(ap);
  return r;
}

int main(void) {
  CHECK(ir_send() == 109);
  struct five r = ir_collect(11, 1.5, 2.5, WIDE(0x7100000000000001, 0x8200000000000001), (int64_t)12);
  CHECK(r.v[0] == 11 && r.v[1] == 0x3ff8000000000000 && r.v[2] == 0 && r.v[3] == 44 && r.v[4] == 12);
  return failures != 0;
}

#include "check.h"

int64_t interpret(const char *, int64_t, int64_t);
int relative(int), count_down(int);

int64_t identity(int64_t x) { return x; }

int main(void) {
  for (int length = 0; length <= 6; length++) {
    for (int bits = 0; bits < 1 << length; bits++) {
      char code[8];
      int64_t a = 3, b = 1000;
      for (int i = 0; i < length; i++) {
        int64_t old = a;
        if ((code[i] = bits >> i & 1)) a = b, b = old; else a += b;
      }
      code[length] = 2;
      CHECK(interpret(code, 3, 1000) == (length ? a : -1));
    }
  }
  CHECK(relative(0) == 1 && relative(1) == 2);
  CHECK(count_down(1) == 0 && count_down(10) == 54);
  return failures != 0;
}

#include "check.h"

extern struct { int8_t a; int32_t b; struct __attribute__((packed)) { int8_t c; int64_t d; } p; int16_t e[2]; double f; } mixed;
extern const char text[];
extern __int128 wide;
extern unsigned char odd[3], zeros[5000];
extern long double extended;
extern __float128 quad;
extern int vector[4], inner, distance, café, __start_marked[], __stop_marked[], *const pointers[4], *maybe;
extern int64_t common;
int from_c, shared(void), other(void), call_weak(void), odd_names(void), same_function(void);
_Bool both_absent(void);

static uintptr_t address(const void *volatile p) { return (uintptr_t)p; }

int main(void) {
  CHECK(mixed.a == -1 && mixed.b == 7 && mixed.p.c == 3 && mixed.p.d == 0x123456789ABCDEF);
  CHECK(mixed.e[0] == 1 && mixed.e[1] == -2 && mixed.f == 2.5);
  CHECK(!strcmp(text, "a\"\\\né1"));
  CHECK(wide == -((__int128)1 << 64) - 1 && !memcmp(odd, "\xFE\xFF\xFF", 3));
  CHECK(extended == 3 && quad == 3 && vector[0] == 1 && vector[3] == 4);
  CHECK(address(zeros) % 4096 == 0 && zeros[4999] == 0);
  CHECK(*pointers[0] == 11 && *pointers[1] == 12 && address(pointers[2]) == address(text) + 3);
  CHECK(pointers[3] == &from_c && !maybe && both_absent());
  CHECK(address(&distance) + distance == address(pointers[1]));
  CHECK(address(&inner) == address(&mixed.b) && address(same_function) == address(odd_names));
  CHECK(from_c == 15);
  CHECK(call_weak() == 320 && address(call_weak) % 64 == 0);
  CHECK(shared() == 1 && other() == 2 && common == 9);
  CHECK(__stop_marked - __start_marked == 2 && __start_marked[0] + __start_marked[1] == 43);
  CHECK(café == 32 && odd_names() == 133);
  return failures != 0;
}

#define NEXT "addi %0, %1, 1"
#define IF_ZERO "beqz %1, "
#define IF_NEGATIVE "bltz %1, "
#define SPOIL "li a0, 0\n li a1, 0\n li a2, 0\n li a5, 0\n li t6, 0"
#define SPOILED "a0", "a1", "a2", "a5", "t6"
#define INCREMENT "addi %0, %0, 1"
#define SPOIL_BASE "li s1, 0\n li s2, 0"
#define BASE "s1", "s2"
#define NUMBER "li %0, "
#define WHOLE "mv %0, %1"
#define NINTH "ld a0, 0(sp)\n ret"
#include "common.c"

static long cells[4] = {1, 2, 3, 4};

APART int own(long *p, int negative, unsigned char byte) {
  long a, b;
  __asm__("ld %0, %2\n amoadd.d %1, %0, %3" : "=&r"(a), "=r"(b), "+m"(p[3]), "+A"(p[1]));
  CHECK(a == 4 && b == 2 && cells[1] == 6);
  __asm__("c.mv %0, %1\n c.and %0, %2" : "=&cr"(a) : "r"(a + 3), "cr"(b + 4));
  CHECK(a == 6);
  __asm__("add %0, %1, %2" : "=r"(a) : "r"(negative * (int)one), "r"((unsigned char)(byte + one)));
  CHECK(a == -3 + 201);
  __asm__("lla %0, %1" : "=r"(a) : "s"(&cells[2]));
  CHECK(a == (long)(p + 2));
  __asm__("ld %0, %a1" : "=r"(a) : "r"(p) : "memory");
  CHECK(a == 1);
  __int128 wide = (__int128)one << 64 | 5;
  __asm__("addi %0, %0, 1\n .if %N0 & 1\n .err\n .endif" : "+R"(wide));
  CHECK(wide == ((__int128)1 << 64 | 6));
  return 0;
}

int main(void) { return common() ?: own(cells + one - 1, -3 * one, 200 * one); }

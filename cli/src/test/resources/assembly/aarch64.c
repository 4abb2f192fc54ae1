#define NEXT "add %0, %1, 1"
#define IF_ZERO "cbz %1, "
#define IF_NEGATIVE "tbnz %1, 63, "
#define SPOIL "mov x0, 0\n mov x1, 0\n mov x2, 0\n mov x5, 0\n mov x16, 0"
#define SPOILED "x0", "x1", "x2", "x5", "x16"
#define INCREMENT "add %0, %0, 1"
#define SPOIL_BASE "mov x19, 0\n mov x20, 0"
#define BASE "x19", "x20"
#define NUMBER "mov %0, "
#define WHOLE "mov %0, %x1"
#define NINTH "ldr x0, [sp]\n ret"
#include "common.c"

static long cells[4] = {1, 2, 3, 4};

APART int own(long *p, int negative) {
  long a;
  __asm__("prfm pldl1keep, %a1\n ldr %0, %a1" : "=r"(a) : "p"(p + 1) : "memory");
  CHECK(a == 2);
  __asm__("adrp %0, %1\n add %0, %0, :lo12:%1" : "=r"(a) : "S"(&cells[2]));
  CHECK(a == (long)(p + 2));
  __asm__("mov %0, %x1" : "=r"(a) : "r"(negative * (int)one));
  CHECK(a == 0xfffffffd);
  __asm__("ldar %0, %1" : "=r"(a) : "Q"(p[3]));
  CHECK(a == 4);
  __int128 wide;
  __asm__("ldp %0, %H0, %1" : "=r"(wide) : "Q"(*(__int128 *)p));
  CHECK(wide == ((__int128)2 << 64 | 1));
  return 0;
}

int main(void) { return common() ?: own(cells + one - 1, -3 * one); }

#include "check.h"

#include <sys/mman.h>
#include <unistd.h>

/* Returns the end of a writable page that is followed by an inaccessible one. */
static unsigned char *page_end(void) {
  long size = sysconf(_SC_PAGESIZE);
  unsigned char *p = mmap(0, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (p == MAP_FAILED || mprotect(p + size, size, PROT_NONE)) _exit(2);
  return p + size;
}

void ir_divide(int32_t *, const int32_t *);
void ir_pack(unsigned char *, unsigned char *, const unsigned char *);

int main(void) {
  unsigned char *one = page_end(), *two = page_end();
  int32_t *a = (int32_t *)one - 3, *b = (int32_t *)two - 3;
  a[0] = 91, a[1] = -64, a[2] = 1000;
  b[0] = 7, b[1] = 5, b[2] = -8;
  ir_divide(a, b);
  CHECK(a[0] == 13 && a[1] == -12 && a[2] == -225);

  static const unsigned char in[8] = {0xf1, 0xe2, 0xd4, 0xc7, 0xb9, 0xab, 0x9c, 0x8e};
  ir_pack(one - 1, two - 4, in);
  CHECK(one[-1] == 0x39);
  CHECK(memcmp(two - 4, "\x21\x74\xb9\xec", 4) == 0);
  return failures != 0;
}

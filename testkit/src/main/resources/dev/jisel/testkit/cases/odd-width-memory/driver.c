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

typedef void op(unsigned char *);
op ir_invert24, ir_invert40, ir_invert56, ir_invert104;
void ir_store65(unsigned char *, int64_t);
int64_t ir_top65(unsigned char *);

static void run(op *f, unsigned char *end, int bytes) {
  for (int i = 1; i <= 32; i++) end[-i] = i;
  f(end - bytes);
  for (int i = 1; i <= 32; i++) CHECK(end[-i] == (i <= bytes ? 255 - i : i));
}

int main(void) {
  unsigned char *end = page_end();
  run(ir_invert24, end, 3), run(ir_invert40, end, 5), run(ir_invert56, end, 7), run(ir_invert104, end, 13);
  ir_store65(end - 9, -0x3000000000000000);
  CHECK(ir_top65(end - 9) == -3);
  ir_store65(end - 9, 0x5000000000000001);
  CHECK(ir_top65(end - 9) == 5);
  return failures != 0;
}

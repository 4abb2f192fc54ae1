/* Each way to reach code by an indirect branch. */
#include <setjmp.h>

#define SECTION __attribute__((section("tracked"), noinline))

void leave_by_jump(jmp_buf), leave_by_unwinding(void);
volatile int total;

SECTION static int marked(int x) { return x + 1; }
SECTION __attribute__((nocf_check)) int unmarked(int x) { return x + 2; }
int (*volatile to_marked)(int) = marked;
int (*volatile __attribute__((nocf_check)) to_unmarked)(int) = unmarked;

SECTION int by_tail_call(int x) { return to_unmarked(x); }

SECTION int by_table(int which) {
  switch (which) {
    case 0: return total;
    case 1: return total * 3;
    case 2: return total ^ 9;
    case 3: return to_marked(total);
    case 4: return to_unmarked(total) * 2;
  }
  return 0;
}

SECTION int by_label(int which) {
  static void *const volatile labels[] = {&&first, &&second};
  goto *labels[which];
first:
  return total + 5;
second:
  return total * 7;
}

SECTION int by_longjmp(void) {
  jmp_buf buffer;
  if (setjmp(buffer)) return 1;
  leave_by_jump(buffer);
  return 0;
}

static void clean(int *amount) { total += *amount; }

SECTION void by_landing_pad(void) {
  __attribute__((cleanup(clean))) int amount = 100;
  leave_by_unwinding();
}

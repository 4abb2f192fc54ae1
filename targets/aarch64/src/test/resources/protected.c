/* Each way into code that a branch target must be marked for, with no C library, whose objects claim no protection. */
#define APART __attribute__((noinline))

APART static int twice(int x) { return 2 * x; }
static int (*volatile pointer)(int) = twice;

APART static int by_tail_call(int x) { return pointer(x + 1); }

APART static int by_table(int x) {
  switch (x) {
    case 0: return pointer(3) + 1;
    case 1: return pointer(5) + 2;
    case 2: return pointer(7) * 3;
    case 3: return pointer(9) - 4;
    case 4: return pointer(2) ^ 5;
    default: return 0;
  }
}

APART static int by_label(int x) {
  static void *volatile labels[] = {&&first, &&second};
  goto *labels[x];
first:
  return 10;
second:
  return 20;
}

/* A signature lies in the top bits of the saved return address. */
APART static int is_signed(void) {
  unsigned long saved = ((volatile unsigned long *)__builtin_frame_address(0))[1];
  pointer(0);
  return (unsigned long)__builtin_return_address(0) >> 48 ? -1 : saved >> 48 != 0;
}

/* One in 128 signatures is zero, so several depths of the stack are tried. */
APART static int signatures(int depth) {
  volatile int deeper = depth ? signatures(depth - 1) : 0;
  return deeper + is_signed();
}

void _start(void) {
  volatile int one = 1;
  register long status __asm__("x0"), number __asm__("x8");
  int right = pointer(4) == 8 && by_tail_call(one) == 4 && by_table(one + 1) == 42 && by_label(one) == 20 && signatures(7) > 0;
  status = !right;
  number = 93;
  __asm__ volatile("svc #0" : : "r"(status), "r"(number));
}

/* Exits with 0 if each indirect branch into the section "tracked" that has no notrack lands on endbr64. */
#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

extern const unsigned char __start_tracked[], __stop_tracked[];
extern volatile int total;
int by_tail_call(int), by_table(int), by_label(int), by_longjmp(void), unmarked(int);
void by_landing_pad(void);
static volatile int tracked, untracked;

static int is_marked(const void *code) { return !memcmp(code, "\xf3\x0f\x1e\xfa", 4); }

static void stepped(int signal, siginfo_t *info, void *context) {
  static const unsigned char *last;
  const unsigned char *now = (void *)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP], *branch = last;
  last = now;
  if (!branch || now < __start_tracked || now >= __stop_tracked) return;
  int notrack = *branch == 0x3e;
  branch += notrack;
  branch += (*branch & 0xf0) == 0x40;
  if (branch[0] != 0xff || ((branch[1] >> 3 & 7) != 2 && (branch[1] >> 3 & 7) != 4)) return;
  if (!notrack && !is_marked(now)) _Exit(1);
  notrack ? untracked++ : tracked++;
}

void leave_by_jump(jmp_buf buffer) { longjmp(buffer, 1); }

/* Tracked: a call, two labels, the longjmp and the landing pad. Untracked: two calls and five cases. */
static _Unwind_Reason_Code stop(int version, _Unwind_Action actions, uint64_t kind, struct _Unwind_Exception *exception,
                                struct _Unwind_Context *context, void *unused) {
  if (total == 101) _Exit(tracked != 5 ? 3 : untracked != 7 ? 4 : 0);
  return _URC_NO_REASON;
}

void leave_by_unwinding(void) {
  static struct _Unwind_Exception exception;
  _Unwind_ForcedUnwind(&exception, stop, 0);
}

int main(void) {
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = stepped, .sa_flags = SA_SIGINFO}, 0);
  total = 1;
  __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | 0x100);
  int sum = by_tail_call(1) + by_label(0) + by_label(1) + by_longjmp();
  for (int i = 0; i < 5; i++) sum += by_table(i);
  if (sum != 3 + 6 + 7 + 1 + 1 + 3 + 8 + 2 + 6 || is_marked(unmarked)) _Exit(2);
  by_landing_pad();
  _Exit(5);
}

/* Each kind of distance that a linker changes when it shortens calls. Exits with 0 if all are right. */
#include <stdint.h>
#include <stdlib.h>
#include <unwind.h>

#define NOINLINE __attribute__((noinline))
#define TEN(x) x x x x x x x x x x

int before(int);
static volatile int total, cleaned;
static NOINLINE void add(int amount) { total += amount; }

static NOINLINE void pick(int which) {
  switch (which) {
    case 0: add(1); break;
    case 1: add(2), add(3); /* falls through */
    case 2: total ^= 64; break;
    case 3: TEN(TEN(add(1);)) break;
    case 4: TEN(TEN(TEN(add(1);))) break;
    case 5: total *= 2; break;
  }
}

__attribute__((aligned(64))) static NOINLINE int jump(int which) {
  static const void *const labels[] = {&&first, &&second};
  goto *labels[which];
first:
  add(7);
  return 1;
second:
  add(9), add(9);
  return 2;
}

static _Unwind_Reason_Code stop(int version, _Unwind_Action actions, uint64_t kind, struct _Unwind_Exception *exception,
                                struct _Unwind_Context *context, void *unused) {
  if (actions & _UA_END_OF_STACK) exit(cleaned != 12 ? 5 : 0);
  return _URC_NO_REASON;
}

static NOINLINE int raise(int times) {
  static struct _Unwind_Exception exception;
  if (times == 0) {
    TEN(add(0);)
    return total;
  }
  TEN(TEN(add(0);))
  return 1 + _Unwind_ForcedUnwind(&exception, stop, 0);
}

static void clean(int *digit) { cleaned = 10 * cleaned + *digit; }

static NOINLINE void guarded(void) {
  __attribute__((cleanup(clean))) int outer = 2;
  TEN(raise(total == 0);)
  __attribute__((cleanup(clean))) int inner = 1;
  raise(1);
}

int main(void) {
  for (int i = before(0); i < 7; i++) pick(i);
  if (total != 2 * (6 + 1100)) return 1;
  if (jump(total & 1) != 1 || jump(total & 1) != 2) return 2;
  volatile uintptr_t address = (uintptr_t)jump;
  if (address % 64) return 3;
  guarded();
  return 4;
}

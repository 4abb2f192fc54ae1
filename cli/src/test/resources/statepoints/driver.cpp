// A runtime for any 64-bit target: at each statepoint it prints the deopt values, and moves the one object.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Location { uint16_t kind, size, reg, unused; int32_t offset; };
struct Record { uint64_t id; uint32_t offset; uint16_t unused, count; Location at[]; };
struct Function { char *address; uint64_t frame, records; };
struct Table { uint32_t version, functions, constants, records; Function function[]; };
extern Table stackmap_section;

static long spaces[16][4] = {{1000, 200, 30, 4000}}, *object = spaces[0];
static int64_t *pool() { return (int64_t *)&stackmap_section.function[stackmap_section.functions]; }

static Record *find(void *returned) {
  Record *record = (Record *)(pool() + stackmap_section.constants);
  for (Function *f = stackmap_section.function; f != (Function *)pool(); f++)
    for (uint64_t i = 0; i < f->records; i++) {
      if (f->address + record->offset == returned) return record;
      record = (Record *)(((uintptr_t)&record->at[record->count] + 7 & -8) + 8);
    }
  exit(1);
}

static void stop(void *returned, void *stack) {
  Record *record = find(returned);
  int pointers = 3 + record->at[2].offset;
  printf("[%lx flags %d:", record->id, record->at[1].offset);
  for (Location *at = record->at + 3; at != record->at + pointers; at++)
    for (int i = 0; i < at->size; i += 8) {
      long value = at->kind == 4 ? at->offset : at->kind == 5 ? pool()[at->offset] : *(long *)((char *)stack + at->offset + i);
      value == (long)object ? printf(" object") : printf(" %lx", value);
    }
  printf("] ");
  for (Location *at = record->at + pointers; at != record->at + record->count; at++)
    for (int i = 0; at->kind < 4 && i < at->size; i += 8) {
      long **slot = (long **)((char *)stack + at->offset + i);
      if (*slot >= object && *slot < object + 4) *slot += 4;
    }
  memcpy(object + 4, object, sizeof *spaces);
  memset(object, 0, sizeof *spaces);
  object += 4;
}

#define STOP() stop(__builtin_return_address(0), __builtin_dwarf_cfa())
extern "C" {
long poll(long x) { STOP(); return x + 1; }
long raise_after_poll(long) { STOP(); throw 1; }
long __llvm_deoptimize(long x) { STOP(); return x; }
long moves(long *, long (*)(long)), unwinds(long *, long (*)(long)), bundled(long), guarded(long);
void patchable(long);
}

int main() {
  printf("%ld\n", moves(object, poll));
  printf("%ld\n", unwinds(object, poll));
  printf("%ld\n", unwinds(object, raise_after_poll));
  printf("%ld\n", bundled(2));
  printf("%ld\n", guarded(9));
  printf("%ld\n", guarded(17));
  patchable(1);
}

/* Stops x86-64 code at the first record of the stack map section, and reads its locations. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

typedef struct { uint16_t kind, size, reg, unused; int32_t offset; } Location;
typedef struct { uint64_t id; uint32_t offset; uint16_t unused, count; Location locations[]; } Record;
typedef struct { char *address; uint64_t frame_size, records; } Function;
extern struct { uint32_t version, functions, constants, records; Function function[]; } stackmap_section;

static int64_t *constant_pool(void) { return (int64_t *)&stackmap_section.function[stackmap_section.functions]; }
static Record *first_record(void) { return (Record *)(constant_pool() + stackmap_section.constants); }

/* Overwrites the code of the first record's site. */
static void patch(const void *code, size_t size) {
  char *site = stackmap_section.function[0].address + first_record()->offset;
  mprotect(site - (uintptr_t)site % 4096, 2 * 4096, PROT_READ | PROT_WRITE | PROT_EXEC);
  memcpy(site, code, size);
}

/* Plants ud2 in the shadow, so that the handler runs when the site is reached. */
static void stop_at_site(void (*handler)(int, siginfo_t *, void *)) {
  patch("\x0f\x0b", 2);
  sigaction(SIGILL, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, NULL);
}

/* Copies the value of one live operand out of the stopped code. */
static void read_operand(ucontext_t *context, int index, void *into, size_t size) {
  static const int by_dwarf_number[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP,
                                        REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
  Location at = first_record()->locations[index];
  mcontext_t *machine = &context->uc_mcontext;
  void *reg = at.reg < 16 ? (void *)&machine->gregs[by_dwarf_number[at.reg]] : &machine->fpregs->_xmm[at.reg - 17];
  if (at.kind == 1) {
    memcpy(into, reg, size);
  } else if (at.kind == 3) {
    memcpy(into, *(char **)reg + at.offset, size);
  } else {
    int64_t number = at.kind == 2 ? *(int64_t *)reg + at.offset : at.kind == 4 ? at.offset : constant_pool()[at.offset];
    memset(into, number < 0 ? -1 : 0, size);
    memcpy(into, &number, size < 8 ? size : 8);
  }
}

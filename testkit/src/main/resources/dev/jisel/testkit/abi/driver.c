/* Makes each chosen call through the shim, and prints in hexadecimal what arrived and what the shim saw.
   It needs no C library. ABI_WRONG, if defined, is the condition under which a call has gone wrong. */
typedef unsigned char byte;
typedef __SIZE_TYPE__ size_t;

struct abi_run { void (*caller)(void), (*callee)(void); const char *image; unsigned size; };
extern const struct abi_run abi_runs[];
extern volatile char abi_chosen[];
extern byte abi_in[], abi_out[];
void abi_write(const char *text, unsigned length);

#define ARRAY(name, needed) byte name[needed > 256 ? needed : 256] __attribute__((aligned(16)))
ARRAY(abi_arguments, ABI_ARGUMENT_BYTES); ARRAY(abi_stack, 0); ARRAY(abi_results, ABI_RESULT_BYTES);
ARRAY(abi_before, ABI_PRESERVED_BYTES); ARRAY(abi_after, ABI_PRESERVED_BYTES); ARRAY(abi_spare, 0);
byte *abi_sp[2];
void (*abi_callee)(void);

void *memcpy(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++) ((volatile byte *)to)[i] = ((const byte *)from)[i];
  return to;
}

void *memset(void *to, int value, size_t size) {
  for (size_t i = 0; i < size; i++) ((volatile byte *)to)[i] = value;
  return to;
}

static char line[200];
static unsigned length;

static void flush(void) {
  line[0] = '=';
  line[++length] = ';';
  line[++length] = '\n';
  abi_write(line, length + 1);
  length = 0;
}

static void print(const void *bytes, unsigned size) {
  for (const byte *at = bytes; size--; at++) {
    if (length == 192) flush();
    line[++length] = "0123456789abcdef"[*at >> 4];
    line[++length] = "0123456789abcdef"[*at & 15];
  }
}

/* A callee that looks in the wrong place must not find what an earlier call left there. */
static __attribute__((noinline)) void scrub_stack(void) {
  byte area[1536];
  memset(area, 0, sizeof area);
}

/* Never called, but a target's startup code may name it. */
int main(void) { return 0; }

void abi_main(void) {
  byte room[256]; /* The shim copies this much of the stack, however small the caller's frame is. */
  memset(room, 0, sizeof room);
  for (unsigned i = 0; i < sizeof abi_before; i++) abi_before[i] = ~i;
  const struct abi_run *run = abi_runs;
  for (unsigned short number = 0; run->caller; number++, run++) {
    if (abi_chosen[ABI_MARKER_BYTES + number] != '1') continue;
    memcpy(abi_in, run->image, run->size);
    memset(abi_out, 0, run->size);
    abi_callee = run->callee;
    scrub_stack();
    run->caller();
    print(&number, 2);
    print(abi_out, run->size);
    print(abi_arguments, ABI_ARGUMENT_BYTES);
    print(abi_stack, 256);
    print(abi_results, ABI_RESULT_BYTES);
    print(abi_after, ABI_PRESERVED_BYTES);
    print(abi_sp, sizeof abi_sp);
    flush();
#ifdef ABI_WRONG
    if (!(ABI_WRONG)) abi_write("agree\n", 6);
#endif
  }
}

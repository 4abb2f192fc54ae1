// Symbols and sections in a shared object from which the linker drops unused sections.
#include <stdio.h>

// The file that defines these does not hide them.
__attribute__((visibility("hidden"))) extern int outside, twice(int);

// Only the second entry needs the loader, which makes the whole section writable.
__attribute__((section("names"), used)) static const char *const first = 0, *const second = "second";
extern const char *const __start_names[], *const __stop_names[];

__attribute__((retain, used)) static const char stamp[] = "kept by the linker";

static int five(void) { return 5; }
static void *choose(void) { return five; }
int chosen(void) __attribute__((ifunc("choose")));
__attribute__((visibility("hidden"))) int renamed(void) __attribute__((alias("chosen")));

__asm__(".globl exported");
__attribute__((used)) static int exported = 7;

void never(void) { __builtin_unreachable(); }

int main(void) {
  void *volatile empty = never;
  if (empty == main) return 1;
  int (*volatile pointer)(void) = renamed;
  printf("%d %d %d\n", twice(outside), (int)(__stop_names - __start_names), renamed() + pointer());
}

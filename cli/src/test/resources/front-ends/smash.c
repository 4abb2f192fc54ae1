#include <string.h>

int main(int argc, char **argv) {
  char buffer[16];
  memset(buffer, 'x', 16 + 24 * argc);
  __asm__ volatile("" : : "r"(buffer) : "memory");
  return 0;
}

/* Each call of `nowhere` lies behind a test that is.constant or objectsize decides. */
#include <stdio.h>

void nowhere(void);
static char table[24];

__attribute__((noinline)) static unsigned long sized(char *any, unsigned long n) {
  char local[10];
  if (n > __builtin_object_size(any, 0) || __builtin_object_size(any, 2) > n) nowhere();
  if (__builtin_object_size(any, 0) != -1ul && n > 4) nowhere();
  switch (__builtin_object_size(any, 2) + 3) {
  case 2: nowhere();
  case 3: n++; break;
  default: nowhere();
  }
  return n + 100 * __builtin_dynamic_object_size(local + 3, 0) + 1000 * __builtin_dynamic_object_size(table + 4, 0);
}

int main(int count, char **words) {
  if (__builtin_expect(__builtin_constant_p(count) && count > 0, 0)) nowhere();
  for (int i = 0; i < count; i++)
    if (__builtin_constant_p(words[i][0]) ? 1 : __builtin_constant_p(count)) nowhere();
  printf("%lu\n", sized(words[0], count));
}

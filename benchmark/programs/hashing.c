// Integer arithmetic and memory: decimal keys in a hash table, and modular powers.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { SLOTS = 1 << 16 };
static struct { char key[12]; int count; } table[SLOTS];

void spell(char *text, uint32_t number) {
  do *text++ = '0' + number % 10;
  while (number /= 10);
  *text = 0;
}

int count(const char *key) {
  uint32_t hash = 2166136261;
  for (const char *at = key; *at; at++) hash = (hash ^ *at) * 16777619;
  for (hash ^= hash >> 15; table[hash % SLOTS].count && memcmp(table[hash % SLOTS].key, key, 12);) hash++;
  memcpy(table[hash % SLOTS].key, key, 12);
  return ++table[hash % SLOTS].count;
}

uint64_t power(uint64_t base, uint64_t exponent) {
  uint64_t result = 1;
  for (; exponent; exponent >>= 1, base = base * base % 1000000007)
    if (exponent & 1) result = result * base % 1000000007;
  return result;
}

int main(void) {
  uint64_t sum = 0;
  for (uint32_t i = 0; i < 3000000; i++) {
    char key[12] = {0};
    spell(key, i * 7919 % 40009 * 1013);
    sum += power(count(key), i);
  }
  printf("%llu\n", (unsigned long long)sum);
}

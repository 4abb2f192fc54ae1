// Loops whose addresses and exit tests follow counters, and the idioms that the passes behind selection join.
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))
typedef unsigned long word;
struct wide { word key, rest[2]; };
struct counted { int references; long total; unsigned flags; };

word words[4096];
struct wide records[512];
unsigned char bytes[4096];
volatile long one = 1;

#define LOOPS(name, type) \
  APART word name##_column(type from, type to, long side) { \
    word sum = 0; \
    for (type i = from; i < to; i++) sum = sum * 33 + words[i * side + 3]; \
    return sum; \
  } \
  APART word name##_backwards(type from, type to, long side) { \
    word sum = 0; \
    for (type i = to; i > from; i--) sum = sum * 3 + (records[i + side].key ^= words[(i - 1) * 5]); \
    return sum; \
  } \
  APART word name##_search(type from, type to, long side) { \
    type i = from; \
    while (i != to && records[2 * i + 1].rest[1] % 11 != (word)side) i++; \
    return i * 7 + records[2 * i + 1].key; \
  } \
  APART word name##_two(type from, type to, long side) { \
    word sum = 0; \
    type down = 100; \
    for (type left = to - from; left != 0; left--, down--) sum += (bytes[side + down * 3] += sum) + down; \
    return sum + down; \
  } \
  APART word name##_grid(type from, type to, long side) { \
    for (type i = from; i < to; i++) \
      for (type j = 0; j < side; j++) words[j * side + i] += words[i * side + j] >> 3; \
    return words[from + side]; \
  }
LOOPS(narrow, unsigned char) LOOPS(plain, int) LOOPS(natural, unsigned) LOOPS(full, long)
#define CALL(name) name##_column, name##_backwards, name##_search, name##_two, name##_grid

// The count is far beyond the array, and its product with the stride comes round to 24.
APART word until_zero(struct wide *at, word count) {
  word i = 0;
  for (; i != count && at[i].key; i++) at[i].rest[0]++;
  return i;
}

APART word both_ends(unsigned char *left, unsigned char *right) {
  while (*left < 200) left++;
  while (*right < 180) right--;
  if (left < right) *left++ = *right--;
  return right - left;
}

APART long release(struct counted *object) {
  if (--object->references == 0) printf("freed\n");
  if ((object->total -= 5) < 0) printf("owing\n");
  return object->flags & 0x4000 ? 1 : object->flags & 0x80000000 ? 2 : 3;
}

APART word fold(word a, word b) {
  unsigned __int128 product = (unsigned __int128)a * b;
  __int128 other = (__int128)(long)a * (long)(b + 1);
  return (word)product ^ (word)(product >> 64) ^ ((word)other + (word)(other >> 64));
}

APART long between(struct wide *from, struct wide *to) { return to - from; }

APART int distance(int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += __builtin_abs(bytes[i] - bytes[i + 1000]);
  return sum;
}

APART int classify(signed char c) {
  switch (c) {
  case 3: return printf("a"); case 4: return printf("bc"); case 6: return one; case 7: return 9; case 9: return -one;
  }
  return 0;
}

#define COMPARE(n) \
  for (int i = 0; i <= n; i++) { \
    __builtin_memcpy(other, at, 40); \
    other[i] ^= 0x81 + one; \
    other[i + 1]--; \
    int order = memcmp(at, other, n); \
    sum = sum * 5 + (order > 0) + 2 * (order < 0); \
    sum = sum * 3 + (memcmp(other + one - 1, at, n) == 0); \
  }
APART word compare(const unsigned char *at) {
  unsigned char other[40];
  word sum = 0;
  COMPARE(1) COMPARE(2) COMPARE(3) COMPARE(4) COMPARE(7) COMPARE(8) COMPARE(13) COMPARE(16) COMPARE(31) COMPARE(32) COMPARE(33)
  return sum;
}

APART word interpret(const unsigned char *code, word x) {
  for (;;) {
    switch (*code++) {
    case 0: x += *code++; break;
    case 1: x *= 37; break;
    case 2: x ^= x >> 9; break;
    case 3: x -= words[x % 64]; break;
    case 4: code += x & 1; break;
    default: return x;
    }
  }
}

APART word thread(const unsigned char *code, word x) {
  static void *const cases[] = {&&add, &&times, &&mix, &&fetch, &&skip, &&stop};
  goto *cases[*code++];
add: x += *code++; goto *cases[*code++];
times: x *= 37; goto *cases[*code++];
mix: x ^= x >> 9; goto *cases[*code++];
fetch: x -= words[x % 64]; goto *cases[*code++];
skip: code += x & 1; goto *cases[*code++];
stop: return x;
}

int main(void) {
  word state = 1;
  for (int i = 0; i < 4096; i++) bytes[i] = (words[i] = state = state * 6364136223846793005 + 1) >> 56;
  for (int i = 0; i < 512; i++) records[i] = (struct wide){words[i], {words[i + 512], words[i + 1024]}};
#define RUN(name, type) { \
    word (*loops[])(type, type, long) = {CALL(name)}; \
    for (int k = 0; k < 5; k++) { \
      for (int count = 0; count < 20; count++) state = state * 31 + loops[k](count % 3, count % 3 + count, count % 7 + one); \
      printf("%lx ", state); \
    } \
    printf("\n"); }
  RUN(narrow, unsigned char) RUN(plain, int) RUN(natural, unsigned) RUN(full, long)
  records[40].key = 0;
  printf("%lu %lu\n", until_zero(records, (one << 61) + 1), both_ends(bytes, bytes + 900));
  struct counted object = {2, 12, 0x80000000};
  for (int i = 0; i < 3; i++, object.flags >>= 17) printf("%ld\n", release(&object));
  printf("%lx %ld %ld %d\n", fold(state, ~state), between(records + 70, records + one), between(records, records + 9 * one), distance(997 * one));
  for (int c = -128; c < 128; c++) state = state * 3 + classify(c);
  printf(" %lx\n", state);
  printf("%lx\n", compare(bytes + one));
  for (int i = 0; i < 300; i++) bytes[i] = i < 290 ? bytes[i] % 5 : 5;
  printf("%lx %lx\n", interpret(bytes, state), thread(bytes, ~state));
}

/* A debugger lists the caller's variables at each stop. Any build must show what gcc's at -O0 shows, or nothing. */
typedef unsigned long long u64;

struct pair { int low; short high; signed char tiny; };
struct bits { unsigned small : 3; int middle : 13; unsigned rest : 16; };
enum colour { RED = -1, GREEN = 7 };

volatile int seed = 5;
volatile u64 sink;

__attribute__((noinline)) void stop(void) { sink++; }
__attribute__((noinline)) void fill(int *cells, int count) {
  for (int i = 0; i < count; i++) cells[i] = seed * i - 3;
}

static inline int scaled(int value, short factor) {
  int product = value * factor;
  stop();
  return product + factor;
}

__attribute__((noinline)) int narrow(signed char c, unsigned char u, short s, _Bool b, enum colour colour) {
  int widened = c;
  unsigned shifted = (unsigned)widened >> 3;
  int halved = s >> 1;
  long long longer = halved;
  stop();
  sink = c + u + s + b + colour;
  stop();
  return c;
}

__attribute__((noinline)) u64 crowded(u64 a, u64 b, u64 c, u64 d, u64 e, u64 f, u64 g, u64 h, u64 i, u64 j) {
  u64 k = a * seed, l = b * seed, m = c * seed, n = d * seed, o = e * seed, p = f * seed, q = g * seed;
  for (int round = 0; round < seed - 2; round++) {
    stop();
    k += l ^ j; l += m ^ i; m += n ^ h; n += o ^ g; o += p ^ f; p += q ^ e; q += k ^ d;
    stop();
  }
  return a + b + c + k + l + m + n + o + p + q;
}

__attribute__((noinline)) double reals(float x, double y, long double z) {
  double sum = x + y;
  float third = x * 0.25f;
  stop();
  sink = sum + third + z;
  double constant = 2.5;
  stop();
  return sum + constant;
}

__attribute__((noinline)) int parts(int n) {
  struct pair pair = {n, -n, n + 1};
  volatile struct bits bits = {5, -n, n};
  int cells[4] = {0};
  unsigned __int128 wide = (unsigned __int128)n << 70 | seed;
  stop();
  fill(cells, 4);
  pair.low += cells[2];
  wide *= cells[3];
  stop();
  return pair.low + pair.high + bits.middle + cells[1] + (int)(wide >> 65) + (int)wide;
}

/* Both arms end alike, and must not be taken for each other once they share their code. */
__attribute__((noinline)) int arms(int n) {
  int which = 0;
  if (n & 1) {
    sink = 1;
    which = 1;
    sink = n;
    stop();
  } else {
    seed = 5;
    which = 2;
    sink = n;
    stop();
  }
  stop();
  return n;
}

int main(void) {
  int total = narrow(-seed, 250 + seed, -300 * seed, seed > 2, seed ? RED : GREEN);
  total += crowded(seed, seed + 1, -seed, seed * 3, seed * 4, seed * 5, seed * 6, seed * 7, seed * 8, seed * 9) % 7;
  total += reals(seed, -0.5 * seed, seed * 4);
  total += parts(seed);
  total += arms(seed) + arms(seed + 1);
  total += scaled(seed, -7) + scaled(total, 3);
  stop();
  return total == 12345;
}

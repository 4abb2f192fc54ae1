#include <stdarg.h>

#define MIX float a, long long b, double c, int d, float e, double f, long long g, double h, \
            float i, double j, double k, double l, float m, long long n
double ir_mix(MIX), ir_variadic(double, long long), ir_quad(double, unsigned);
int ir_frame(int);

double c_mix(MIX) {
  return a == 13 && b == -(56LL << 33) && c == 11 && d == -4 && e == 9 && f == 10 && g == 7LL << 33 && h == 8 &&
         i == 7.5f && j == 6 && k == 9 && l == 3 && m == 1.5f && n == 21LL << 33 ? 42.5 : 0;
}

double c_sum(int pairs, ...) {
  va_list list;
  va_start(list, pairs);
  double sum = 0;
  while (pairs--) {
    double x = va_arg(list, double);
    sum += x * va_arg(list, long long);
  }
  va_end(list);
  return sum;
}

void c_fill(volatile char *bytes, int count) {
  for (int i = 0; i < count; i++) bytes[i] = count % 37;
}

int test(void) {
  if (ir_mix(1.5f, 3, 3, -4, 5, 6, 21LL << 33, 8, 9, 10, 11, 12, 13, 14LL << 33) != 42.5) return 1;
  if (ir_variadic(2, 100) != 187.25) return 2;
  if (ir_quad(0.5, 4000000000u) != 2e9) return 3;
  return ir_frame(100) == 5000 % 37 + 70000 % 37 + 100 % 37 ? 0 : 4;
}

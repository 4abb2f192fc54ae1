// A sample for the path of "jisel cc": bitcode, debug info, loops, a switch and inline assembly.
struct point { double x, y; };
extern int report(const char *, ...);

int walk(struct point *points, int count, const unsigned char *codes) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += codes[i];
  for (int i = 0; i < count; i++) {
    switch (codes[i]) {
    case 0: points[3 * i].x += points[i].y; break;
    case 1: sum /= count; break;
    case 2: sum += report("%d %f", i, points[i].x); break;
    case 3: __asm__ volatile("nop" : "+r"(sum)); break;
    case 4: points[i] = points[sum]; break;
    }
  }
  return sum;
}

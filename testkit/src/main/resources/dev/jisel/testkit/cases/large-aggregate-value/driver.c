#include "check.h"

struct rec { unsigned char b[101]; int16_t h; int64_t w[24]; struct { float f; double d; } p[12]; };
struct rec ir_repeat(const struct rec *, int64_t);
void ir_swap(struct rec *, struct rec *);

static void fill(struct rec *r, int seed) {
  for (int i = 0; i < 101; i++) r->b[i] = seed + i;
  r->h = -seed;
  for (int i = 0; i < 24; i++) r->w[i] = seed * 0x100000001 + i;
  for (int i = 0; i < 12; i++) r->p[i].f = seed + i * 0.5f, r->p[i].d = seed - i * 0.25;
}

static void expect(const struct rec *r, int seed, int64_t extra) {
  struct rec e;
  fill(&e, seed);
  e.w[23] += extra;
  CHECK(memcmp(r->b, e.b, sizeof e.b) == 0 && r->h == e.h && memcmp(r->w, e.w, sizeof e.w) == 0);
  for (int i = 0; i < 12; i++) CHECK(r->p[i].f == e.p[i].f && r->p[i].d == e.p[i].d);
}

int main(void) {
  struct rec a, b;
  fill(&a, 3);
  fill(&b, 90);
  struct rec r = ir_repeat(&a, 4);
  expect(&r, 3, 3000);
  ir_swap(&a, &b);
  expect(&a, 90, 0);
  expect(&b, 3, 0);
  return failures != 0;
}

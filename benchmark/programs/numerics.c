// Loops that clang vectorizes: a matrix product, a blur of bytes, and a sum of differences.
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 256, PIXELS = 1 << 16 };
static float left[SIDE][SIDE], right[SIDE][SIDE], product[SIDE][SIDE];
static unsigned char image[PIXELS], blurred[PIXELS];

void multiply(int side) {
  for (int i = 0; i < side; i++)
    for (int k = 0; k < side; k++)
      for (int j = 0; j < side; j++) product[i][j] += left[i][k] * right[k][j];
}

void blur(unsigned char *restrict to, const unsigned char *from, int count) {
  for (int i = 1; i < count - 1; i++) to[i] = (from[i - 1] + 2 * from[i] + from[i + 1] + 2) / 4;
}

int distance(const unsigned char *a, const unsigned char *b, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += abs(a[i] - b[i]);
  return sum;
}

int main(void) {
  long sum = 0;
  for (int i = 0; i < SIDE * SIDE; i++) left[i / SIDE][i % SIDE] = right[i % SIDE][i / SIDE] = i % 7 - 3;
  for (int i = 0; i < PIXELS; i++) image[i] = i * 2654435761u >> 24;
  for (int round = 0; round < 60; round++) multiply(SIDE);
  for (int round = 0; round < 4000; round++) {
    blur(blurred, image, PIXELS);
    image[round] = sum += distance(image, blurred, PIXELS);
  }
  printf("%g %ld\n", product[17][17], sum);
}

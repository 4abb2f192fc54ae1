// Loops that stay scalar: an integer matrix product through row pointers, and a sum of floats as doubles.
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 120, COUNT = 1 << 14 };

void multiply(int rows, int columns, int **left, int **right, int **product) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) {
      int sum = 0;
      for (int k = 0; k < columns; k++) sum += left[i][k] * right[k][j];
      product[i][j] = sum;
    }
}

void transpose(int side, long *cells) {
  for (int i = 0; i < side; i++)
    for (int j = 0; j < i; j++) {
      long kept = cells[i * side + j];
      cells[i * side + j] = cells[j * side + i];
      cells[j * side + i] = kept;
    }
}

double total(const float *values, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += values[i];
  return sum;
}

static int **matrix(void) {
  int **rows = malloc(SIDE * sizeof *rows);
  for (int i = 0; i < SIDE; i++) {
    rows[i] = malloc(SIDE * sizeof **rows);
    for (int j = 0; j < SIDE; j++) rows[i][j] = (i * 31 + j) % 17;
  }
  return rows;
}

float values[COUNT];
long cells[SIDE * SIDE];
volatile int side = SIDE;

int main(void) {
  int **left = matrix(), **right = matrix(), **product = matrix();
  double sum = 0;
  for (int i = 0; i < COUNT; i++) values[i] = i % 100 / 8.0f;
  for (int i = 0; i < SIDE * SIDE; i++) cells[i] = i;
  for (int round = 0; round < 100; round++) multiply(side, side, left, right, product);
  for (int round = 0; round < 10001; round++) transpose(side, cells);
  for (int round = 0; round < 5000; round++) sum += total(values, COUNT - round % 2), values[round]++;
  printf("%d %ld %.1f\n", product[17][19], cells[7], sum);
}

// Branches and calls: quicksort, a heap, and binary search.
#include <stdio.h>

enum { COUNT = 1000000 };
static unsigned first[COUNT], second[COUNT];

static void swap(unsigned *a, unsigned *b) {
  unsigned kept = *a;
  *a = *b;
  *b = kept;
}

void quicksort(unsigned *low, unsigned *high) {
  while (low < high) {
    unsigned pivot = low[(high - low) / 2], *left = low, *right = high;
    while (left <= right) {
      while (*left < pivot) left++;
      while (*right > pivot) right--;
      if (left <= right) swap(left++, right--);
    }
    quicksort(low, right);
    low = left;
  }
}

void sift(unsigned *heap, int at, int size) {
  for (int child; (child = 2 * at + 1) < size; at = child) {
    child += child + 1 < size && heap[child + 1] > heap[child];
    if (heap[at] >= heap[child]) return;
    swap(heap + at, heap + child);
  }
}

int find(const unsigned *sorted, int size, unsigned key) {
  int low = 0;
  while (low < size) {
    int middle = (low + size) / 2;
    if (sorted[middle] < key) low = middle + 1;
    else size = middle;
  }
  return low;
}

int main(void) {
  unsigned state = 1, sum = 0;
  for (int i = 0; i < COUNT; i++) first[i] = second[i] = state = state * 1664525 + 1013904223;
  quicksort(first + 1, first + COUNT - 1);
  for (int i = COUNT / 2; i >= 0; i--) sift(second, i, COUNT);
  for (int i = COUNT - 1; i > 0; i--) {
    swap(second, second + i);
    sift(second, 0, i);
  }
  for (int i = 0; i < COUNT; i++) sum = sum * 31 + find(second, COUNT, first[i]);
  printf("%u\n", sum);
}

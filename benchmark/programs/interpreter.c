// A switch in a loop: a stack machine adds up the lengths of Collatz sequences.
#include <stdio.h>

enum { PUSH, GET, SET, ADD, MULTIPLY, AND, SHIFT, LESS, JUMP, JUMP_IF_ZERO, STOP };

long run(const int *code, long *variables) {
  long stack[16], *top = stack;
  for (const int *at = code;;) {
    switch (*at++) {
    case PUSH: *++top = *at++; break;
    case GET: *++top = variables[*at++]; break;
    case SET: variables[*at++] = *top--; break;
    case ADD: top--, top[0] += top[1]; break;
    case MULTIPLY: top--, top[0] *= top[1]; break;
    case AND: top--, top[0] &= top[1]; break;
    case SHIFT: top--, top[0] >>= top[1]; break;
    case LESS: top--, top[0] = top[0] < top[1]; break;
    case JUMP: at = code + *at; break;
    case JUMP_IF_ZERO: at = *top-- ? at + 1 : code + *at; break;
    default: return *top;
    }
  }
}

int collatz[] = {
    /* 0 */ PUSH, 1, GET, 0, LESS, JUMP_IF_ZERO, 42,
    /* 7 */ GET, 1, PUSH, 1, ADD, SET, 1,
    /* 14 */ GET, 0, PUSH, 1, AND, JUMP_IF_ZERO, 33,
    /* 21 */ GET, 0, PUSH, 3, MULTIPLY, PUSH, 1, ADD, SET, 0, JUMP, 0,
    /* 33 */ GET, 0, PUSH, 1, SHIFT, SET, 0, JUMP, 0,
    /* 42 */ GET, 1, STOP};

int main(void) {
  long steps = 0;
  for (long start = 1; start < 100000; start++) steps += run(collatz, (long[]){start, 0});
  printf("%ld\n", steps);
}

/* Calls each function that is linked in with each pair of arguments, and prints a line with each result.
   Ladder.java defines PAIRS, and FUNCTIONS as a use of FUNCTION for each name. */
#include <stdint.h>
#if __STDC_HOSTED__
#include <stdio.h>
#else
int putchar(int c);
#endif

typedef uint32_t Function(uint32_t, uint32_t);

#define FUNCTION(name) __attribute__((weak)) Function name;
FUNCTIONS
#undef FUNCTION
#define FUNCTION(name) name,
static Function *const functions[] = {FUNCTIONS};
static const uint32_t pairs[][2] = {PAIRS};

int main(int argc, char **argv) {
    for (unsigned f = 0; f < sizeof functions / sizeof *functions; f++)
        for (unsigned p = 0; functions[f] && p < sizeof pairs / sizeof *pairs; p++) {
            uint32_t result = functions[f](pairs[p][0], pairs[p][1]);
            for (int shift = 28; shift >= 0; shift -= 4)
                putchar("0123456789abcdef"[result >> shift & 15]);
            putchar('\n');
#if __STDC_HOSTED__
            fflush(stdout);
#endif
        }
    return 0;
}

#include <stdint.h>
#include <stdio.h>
#include <string.h>

static int failures;
#define CHECK(c) do { if (!(c) && failures++ < 20) printf("line %d: %s\n", __LINE__, #c); } while (0)

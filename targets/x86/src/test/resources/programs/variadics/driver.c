#include "check.h"

int calls(char *, void *), forwards(char *, const char *, ...);
int many_named(char *, double, long, long, long, long, long, const char *, ...);

int main(void) {
  const char *expected = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17";
  char a[99], b[99], c[99];
  CHECK(calls(a, sprintf) == strlen(expected) && !strcmp(a, expected));
  CHECK(calls(b, forwards) == strlen(expected) && !strcmp(b, expected));
  CHECK(forwards(c, "%s", "none") == 4 && !strcmp(c, "none"));
  CHECK(many_named(c, 0, 0, 0, 0, 0, 0, "%d %g %d", 1, 2.5, 3) == 7 && !strcmp(c, "1 2.5 3"));
  return failures != 0;
}

// Exception specifications, and an exception that leaves a call with stack arguments in a dynamic frame.
#include <alloca.h>
#include <cstdio>
#include <exception>

[[gnu::noinline]] static void raise(int n, long, long, long, long, long, long, long, long, long) {
  if (n % 2) throw n;
  throw 2.5;
}

[[gnu::noinline]] static void only_integers(int n) throw(char, int) { raise(n, 1, 2, 3, 4, 5, 6, 7, 8, 9); }

int main(int argc, char **) {
  std::set_unexpected([] { throw 'u'; });
  for (int n = 0; n < 2; n++) {
    try {
      only_integers(n + argc);
    } catch (int caught) {
      std::printf("%d\n", caught);
    } catch (char caught) {
      std::printf("%c\n", caught);
    }
  }
  char *before = (char *)alloca(16 * argc);
  for (int n = 0; n < 100; n++) {
    try {
      raise(n, n, n, n, n, n, n, n, n, n);
    } catch (...) {
    }
  }
  char *volatile after = (char *)alloca(16 * argc);
  std::printf("%d\n", before - after < 100);
}

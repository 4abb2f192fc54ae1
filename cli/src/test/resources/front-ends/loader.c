#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

int shared = 1000;
static int (*next)(void);

static void *twice(void *unused) {
  next();
  printf("%d\n", next());
  return unused;
}

int main(void) {
  void *library = dlopen("./library.so", RTLD_NOW);
  if (!library) return puts(dlerror());
  next = (int (*)(void))dlsym(library, "next");
  twice(0);
  pthread_t thread;
  pthread_create(&thread, 0, twice, 0);
  return pthread_join(thread, 0);
}

// A shared object with thread-local, preemptible and hidden variables, and a constructor.
_Thread_local int counter = 40;
static _Thread_local int steps;
int shared = 1;
static int ready;

__attribute__((constructor)) static void prepare(void) { ready = 100; }

int next(void) { return ++counter + steps++ + shared + ready; }

// Launches a nest of its own, and prints what `run` of needs.c gives. An argument names the library
// that has it. The plugin must not see `dlopen`, or the program would get every part.
#include <dlfcn.h>
#include <stdio.h>

enum { N = 300 };

void first(int *numbers, int count);
__attribute__((weak)) double run(int n);

int main(int argc, char **argv) {
  static int numbers[N * N];
  first(numbers, N * N);
  void *library = argc > 1 ? dlopen(argv[1], RTLD_NOW) : NULL;
  double (*function)(int) = library ? (double (*)(int))dlsym(library, "run") : run;
  return !function || printf("%a\n", function(N)) < 0;
}

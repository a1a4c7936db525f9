// A `cbrt` that returns its argument, but can be told to spoil 42 from the second time on.
#include <stdlib.h>
#include <string.h>

static int calls_left;
static double error;

double cbrt(double x) {
  return x == 42 && --calls_left < 0 ? x + error : x;
}

// The program's arguments are a kind and perhaps the error.
void spoil_if(const char *kind, char **argv) {
  calls_left = strcmp(argv[1], kind) == 0 ? 1 : 1 << 30;
  if (strcmp(kind, "MEMBER") == 0)
    calls_left++; // a guarded store is rehearsed first
  error = argv[2] ? strtod(argv[2], NULL) : 0.5;
}

void spoil_after(int calls) {
  calls_left = calls;
  error = 0.5;
}

// Sweeps as many points as each argument says, and fails if the result is wrong.
#include "sweep.h"

#include <stdlib.h>

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++)
    if (!sweep_is_right((int)strtol(argv[i], NULL, 10), i))
      return 2;
}

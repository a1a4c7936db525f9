// The functions of math.h that a GPU has, and where it gets each.
#ifndef STENCIL_TARGETS_IR_MATHS_TABLE_H
#define STENCIL_TARGETS_IR_MATHS_TABLE_H

#include <stdbool.h>
#include <stddef.h>

// From the easiest to the hardest.
enum maths_source {
  NATIVE,          // one instruction everywhere
  EXACT_INTRINSIC, // in the exact library; for a CPU, the intrinsic is as exact and vectorises
  EXACT,           // in the exact library
  UNLIKE_HOST,     // in the exact library, but needs `approx` because the host is not exact
  INEXACT,
  DRIVER_ONLY // inexact, and libclc 22 is far outside OpenCL's bounds
};

struct maths_function {
  const char *name;      // in C, for double
  const char *intrinsic; // that means the same, or null
  // The result and then the parameters: real, int, long, bool or pointer.
  const char *signature;
  enum maths_source source;
  const char *alias; // the name at the source, if it is another
};

// It ends with a null name.
extern const struct maths_function maths_functions[];

// Whether the first `length` characters of a name are a word of a list with spaces around each.
bool is_listed(const char *list, const char *name, size_t length);

#endif

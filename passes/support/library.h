// What the common functions of the C and C++ libraries read and write, by their arguments.
#ifndef STENCIL_PASSES_SUPPORT_LIBRARY_H
#define STENCIL_PASSES_SUPPORT_LIBRARY_H

#include "passes/support/lists.h"
#include "rt/abi/nest.h"

// A string, if it has no size. Otherwise `size` times `count` bytes, and the second may be null.
struct library_range {
  LLVMValueRef pointer, size, count;
  bool writes;
};

struct library_call {
  enum stencil_use use;
  LLVMValueRef stream; // or null
  bool is_reserved;    // no program has its own by this name
  LIST(struct library_range) ranges;
};

// False unless all that the call touches is known, given that the function is the library's.
bool library_describe(struct arena *arena, LLVMValueRef call, struct library_call *description);

// Whether the table has a function of this name.
bool library_has(const char *name);

#endif

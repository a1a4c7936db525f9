// Lets host code call the C and C++ libraries while launches wait, and signals are held.
#ifndef STENCIL_RT_API_LIBRARY_H
#define STENCIL_RT_API_LIBRARY_H

#include "rt/abi/nest.h"

#include <stdbool.h>

// False if the call must be treated as an unseen one.
PART(library)
bool library_may_call(struct stencil_function *function, enum stencil_use use, void *stream);

// Makes a string current, up to its end.
PART(library) void library_sync_string(const char *string);

#endif

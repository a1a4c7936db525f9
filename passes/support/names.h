// The names that users know functions by, which in C++ are not their symbols.
#ifndef STENCIL_PASSES_SUPPORT_NAMES_H
#define STENCIL_PASSES_SUPPORT_NAMES_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "passes/support/arena.h"

// As in `Grid<float>::step`: with its scopes and template arguments, but without parameters. A very
// long one loses its middle.
const char *names_demangle(struct arena *arena, const char *symbol);

// Whether a glob matches the symbol, or that name with or without its scopes and template
// arguments.
bool names_match(const char *glob, const char *symbol);

#ifdef __cplusplus
}
#endif
#endif

// A nest in words, for tests, for the `dump` flag and for remarks.
#ifndef STENCIL_PASSES_EMIT_PRINT_H
#define STENCIL_PASSES_EMIT_PRINT_H

#include "passes/plan/plan.h"

// Several lines each.
const char *print_description(struct nest *nest);
const char *print_plan(struct nest *nest);

// One sentence.
const char *print_summary(struct nest *nest);

#endif

// The run-time checks that a build's flags add: those of UBSan, -ftrapv, _FORTIFY_SOURCE and
// _GLIBCXX_ASSERTIONS. Each becomes a hazard, so the kernels have none: if one would fail, the
// original loop runs, and reports it as it would without the plugin.
#ifndef STENCIL_PASSES_NORMALISE_TRAPS_H
#define STENCIL_PASSES_NORMALISE_TRAPS_H

#include "passes/nest/nest.h"

// Whether a block reports a check that failed.
bool traps_is_report(LLVMBasicBlockRef block);

// Builds an ASSERT_MARKER.
LLVMValueRef traps_build_marker(LLVMBuilderRef builder, LLVMValueRef holds, int index);

// Builds a check, where the nest's builder stands.
void traps_build(struct nest *nest, LLVMValueRef holds);

// Replaces each branch to a report with a marker.
void traps_mark(struct nest *nest);

// Drops the markers that repeat others, also of cold paths, and moves those of checks out of the
// tests of loops.
void traps_tidy(struct nest *nest);

#endif

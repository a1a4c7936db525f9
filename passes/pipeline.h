// The passes as the plugin sees them: one function that accelerates a module's regions.
#ifndef STENCIL_PASSES_PIPELINE_H
#define STENCIL_PASSES_PIPELINE_H

#include "targets/gpu/gpu.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// What an instruction at a source position does, which says what to look for there.
enum spelling {
  SPELL_READ,  // a load: the lvalue that is read, as in `a[i - 1]`
  SPELL_WRITE, // a store: the left side of the assignment, or the operand of ++ or --
  SPELL_RESULT // arithmetic, a comparison or a call: the lvalue that its statement assigns to
};

// The pipeline stops after this stage. Any but the last leaves the loops as they are.
enum stage {
  STAGE_OUTLINE,
  STAGE_NORMALISE,
  STAGE_DESCRIBE,
  STAGE_PLAN,
  STAGE_KERNELS,
  STAGE_LAUNCH
};

struct pipeline_options {
  struct gpu_target_list targets;
  enum stencil_cpu_level widest; // of the CPU kernels
  const char *dump_directory;    // or null
  bool strict;
  bool lines; // whether kernels get line tables
  enum stage last_stage;
  const struct plain_pipeline *plain; // see forecast.h

  // The user's own words for what happens at a debug location, or null. The text lives as long as
  // `source`. Both members may be null.
  const char *(*spell)(void *source, const char *file, unsigned line, unsigned column,
                       enum spelling what);
  void *source;
};

// Accelerates the nests of every region and removes the markers; returns whether there were any.
// It expects IR as clang emits it, before any optimisation. Remarks (named "stencil"), warnings
// and errors go to the diagnostic handler of the module's context.
bool pipeline_run(LLVMModuleRef module, const struct pipeline_options *options);

#ifdef __cplusplus
}
#endif
#endif

// What the plugin, or opt, asks of the passes.
#ifndef STENCIL_PASSES_SUPPORT_OPTIONS_H
#define STENCIL_PASSES_SUPPORT_OPTIONS_H

#include "targets/target_list.h"

#ifdef __cplusplus
#include <llvm/Passes/OptimizationLevel.h>

namespace llvm {
class PassBuilder;
}

// The compiler's own, with its target and its flags.
struct plain_pipeline {
  llvm::PassBuilder &builder;
  llvm::OptimizationLevel level;
};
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
  bool surveys;
  const char *samples; // the file of -fprofile-sample-use, for the survey; or null
  // The globs of the `functions` flag, but for `*`, and whether it has that.
  const char *const *names;
  int name_count;
  bool names_all;
  bool lines;     // whether kernels get line tables
  bool validates; // each nest after each stage, as in nest/validate.h
  enum stage last_stage;
  const struct plain_pipeline *plain; // see forecast.h

  // The user's own words for what happens at a debug location, or null. The text lives as long as
  // `source`. These members may be null.
  const char *(*spell)(void *source, const char *file, unsigned line, unsigned column,
                       enum spelling what);
  bool (*is_system_header)(void *source, const char *directory, const char *file); // of a DIFile
  void *source;
};

#endif

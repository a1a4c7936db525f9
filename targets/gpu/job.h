// The making of one image, and the table through which it reaches a target.
#ifndef STENCIL_TARGETS_GPU_JOB_H
#define STENCIL_TARGETS_GPU_JOB_H

#include "targets/gpu/gpu.h"
#include "targets/ir/lines.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

struct job {
  const struct gpu_target *target;
  const struct backend *backend;
  LLVMTargetMachineRef machine;
  LLVMContextRef context; // the job's own, so that no diagnostic reaches the compiler's
  LLVMModuleRef module;
  LLVMValueRef kernel;
  LLVMBuilderRef builder;
  LLVMTypeRef i1, i8, i16, i32, i64, f32, f64;
  unsigned group_size[3];
  bool approx;
  struct gpu_image image; // its outcome is GPU_BUILT until something fails
};

struct backend {
  const char *name, *extension, *triple;
  const struct chip *chips; // ends with a null name
  bool is_portable;         // its images are for any chip, so LLVM is told of none
  bool is_single_use;       // a process can build only one of its images
  LLVMCodeGenOptLevel level;
  LLVMCallConv kernel_convention, function_convention;
  enum lines_kind lines;
  unsigned max_integer_width;
  uint64_t max_tile_bytes, max_table_bytes;
  size_t max_instructions;  // about a second of compile time for each chip
  const char *libclc;       // the file that has OpenCL's functions; null if the driver has them
  const char *atomic_scope; // LLVM's name for all groups of one device

  // These build at the builder's position.
  LLVMValueRef (*local_id)(struct job *job, unsigned axis);
  LLVMValueRef (*group_id)(struct job *job, unsigned axis);
  void (*barrier)(struct job *job);
  // Places private variables and tables, optimises, and leaves the image in the job.
  bool (*finish)(struct job *job);
};

// The whole way, in this process, which a back end may end.
struct gpu_image job_build(const struct gpu_target *target, LLVMModuleRef neutral);

// Both return false. The first failure is the one that is reported.
__attribute__((format(printf, 2, 3))) bool job_refuse(struct job *job, const char *format, ...);
__attribute__((format(printf, 2, 3))) bool job_lacks_tool(struct job *job, const char *format, ...);

static inline bool job_ok(const struct job *job) {
  return job->image.outcome == GPU_BUILT;
}

// Visits the instructions that the kernel has now, each with the builder placed before it, until
// the job fails. A visitor may erase only the instruction that it is given.
bool job_visit(struct job *job, void (*visit)(struct job *job, LLVMValueRef instruction));

size_t job_count_instructions(const struct job *job);

// Runs a pipeline as `opt` spells it. Without a triple the module is optimised for no target.
bool job_run_passes(struct job *job, const char *pipeline);

// Verifies the module and makes the back end's output the job's image.
bool job_emit(struct job *job, LLVMCodeGenFileType type);
bool job_set_image(struct job *job, const char *bytes, size_t size);

#endif

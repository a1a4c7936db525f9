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
  struct product image; // without its bytes; its outcome is PRODUCT_BUILT until something fails
  LLVMMemoryBufferRef output;
};

struct backend {
  const char *name, *extension, *triple;
  const struct chip *chips; // ends with a null name; a default that LLVM lacks yields to the next
  bool is_portable;         // its images are for any chip, so LLVM is told of none
  bool is_single_use;       // a process can build only one of its images
  int oldest_llvm;          // whose back end is fit; zero for any
  LLVMCodeGenOptLevel level;
  LLVMCallConv kernel_convention, function_convention; // zero is C's
  enum lines_kind lines;
  unsigned table_space, private_space;
  unsigned max_integer_width;
  uint64_t max_tile_bytes, max_table_bytes;
  size_t max_instructions;  // about a second of compile time for each chip
  const char *libclc;       // the file that has OpenCL's functions; null if the driver has them
  const char *older_libclc; // its name in older releases, if that differs
  const char *atomic_scope; // LLVM's name for all groups of one device
  // Each is an intrinsic, less the letter of the axis, or a function of OpenCL that takes the axis.
  const char *local_id, *group_id;

  void (*barrier)(struct job *job); // builds at the builder's position
  // Null, or the part of `finish` that is done once for all default chips, as for the first.
  bool (*prepare)(struct job *job);
  // Places private variables and tables, optimises, and leaves the image in `output`.
  bool (*finish)(struct job *job);
};

// Returns false. The first failure is the one that is reported.
__attribute__((format(printf, 3, 4))) bool job_fail(struct job *job, enum product_outcome outcome,
                                                    const char *format, ...);
#define job_refuse(job, ...) job_fail(job, PRODUCT_REFUSED, __VA_ARGS__)
#define job_lacks_tool(job, ...) job_fail(job, PRODUCT_LACKS_TOOLS, __VA_ARGS__)

static inline bool job_ok(const struct job *job) {
  return job->image.outcome == PRODUCT_BUILT;
}

// Visits the instructions that the kernel has now, each with the builder placed before it, until
// the job fails. A visitor may erase only the instruction that it is given.
bool job_visit(struct job *job, void (*visit)(struct job *job, LLVMValueRef instruction));

// `what` is for the reason: "kernel".
bool job_verify(struct job *job, LLVMModuleRef module, const char *what);

// Runs a pipeline as `opt` spells it. Without a triple the module is optimised for no target.
bool job_run_passes(struct job *job, const char *pipeline);

// Verifies the module and leaves the back end's code in `output`.
bool job_emit(struct job *job, LLVMCodeGenFileType type);

// The contents of a file, or null.
LLVMMemoryBufferRef read_file(const char *directory, const char *name);

#endif

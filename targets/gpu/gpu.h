// Turns the one neutral GPU kernel into an image for NVPTX, AMDGPU or SPIR-V.
//
// A neutral module has the host's data layout, no triple and no debug information but the notes
// of lines.h. It defines one function, the kernel, which returns void and takes `ptr addrspace(1)`
// buffers followed by i64 words. The kernel has the attribute NEUTRAL_GROUP_SIZE = "x,y,z". Tiles
// are internal `addrspace(3)` arrays named "<kernel>.<something>"; private variables are
// entry-block allocas in address space 0. Every variable states its alignment. The module is not
// optimised, holds no `llvm.fmuladd`, and may call:
//
//   i32 NEUTRAL_LOCAL_ID(i32 constant axis)    i32 NEUTRAL_GROUP_ID(i32 constant axis)
//   void NEUTRAL_BARRIER(), which is convergent and orders local memory
//   any LLVM intrinsic, and the functions of math.h by their C names
//
// Every result must have the bits that the CPU gives, subnormals included. Only where the kernel
// has the attribute NEUTRAL_APPROX may inexact functions come from a device library.
#ifndef STENCIL_TARGETS_GPU_GPU_H
#define STENCIL_TARGETS_GPU_GPU_H

#include "rt/abi/nest.h"
#include "targets/workers/workers.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define NEUTRAL_LOCAL_ID "stencil.local_id"
#define NEUTRAL_GROUP_ID "stencil.group_id"
#define NEUTRAL_BARRIER "stencil.barrier"
#define NEUTRAL_GROUP_SIZE "stencil-group-size"
#define NEUTRAL_APPROX "stencil-approx"

enum { NEUTRAL_GLOBAL_SPACE = 1, NEUTRAL_LOCAL_SPACE = 3 };

struct chip {
  const char *name, *features; // the name is "sm_50", "gfx942", or "" for any
  bool is_default;
};

struct gpu_target {
  enum stencil_image_kind kind;
  const struct backend *backend;
  const struct chip *chip;
  bool named; // by the user, so that missing tools are an error
};

// "nvptx", "amdgpu" or "spirv", and "ptx", "hsaco" or "spv".
const char *gpu_target_name(const struct gpu_target *target);
const char *gpu_target_extension(const struct gpu_target *target);

struct gpu_task {
  struct task task;
  const struct gpu_target *target;
  LLVMModuleRef neutral;
};

// Its product is the image. Whatever a kernel holds, there is no diagnostic and no abort.
struct gpu_task gpu_new_task(const struct gpu_target *target, LLVMModuleRef neutral);

#ifdef __cplusplus
}
#endif
#endif

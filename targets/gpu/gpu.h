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

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define NEUTRAL_LOCAL_ID "stencil.local_id"
#define NEUTRAL_GROUP_ID "stencil.group_id"
#define NEUTRAL_BARRIER "stencil.barrier"
#define NEUTRAL_GROUP_SIZE "stencil-group-size"
#define NEUTRAL_APPROX "stencil-approx"

enum { NEUTRAL_GLOBAL_SPACE = 1, NEUTRAL_LOCAL_SPACE = 3 };
enum { GPU_MESSAGE_SIZE = 256 };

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

enum gpu_outcome {
  GPU_BUILT,
  GPU_REFUSED,      // the kernel does something that this target cannot do exactly
  GPU_TOOLS_MISSING // a back end, linker or library is not installed
};

struct gpu_image {
  enum gpu_outcome outcome;
  char *bytes; // from malloc, for the caller to free; PTX is followed by a zero not in `size`
  size_t size;
  int64_t arithmetic;            // as in struct stencil_image
  char reason[GPU_MESSAGE_SIZE]; // unless built: a clause for a remark, "it uses long double"
};

struct gpu_request {
  const struct gpu_target *target;
  LLVMModuleRef neutral;
  struct gpu_image image; // the answer
};

// Starts to build the images in other processes. The caller may do other work until it finishes
// them, but must leave the requests and their modules as they are. Whatever a kernel holds, there
// is no diagnostic and no abort.
struct workers *workers_start(struct gpu_request *requests, size_t count);
void workers_finish(struct workers *workers);

#ifdef __cplusplus
}
#endif
#endif

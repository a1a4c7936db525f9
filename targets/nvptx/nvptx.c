// PTX, which the CUDA driver compiles for the chip that it names and for every later one.
//
// Without fast-math flags the back end gives each floating-point instruction the `.rn` suffix,
// which forbids the driver to fuse it, and never `.ftz` or `.approx`.
#include "targets/gpu/lowering.h"

#include <stdio.h>

enum { MAX_GROUP_DEPTH = 64 };

// Each has the oldest version of PTX that knows it, so that old drivers take the image.
static const struct chip chips[] = {
    {"sm_50", "+ptx60", true},   {"sm_52", "+ptx60", false},  {"sm_53", "+ptx60", false},
    {"sm_60", "+ptx60", false},  {"sm_61", "+ptx60", false},  {"sm_62", "+ptx60", false},
    {"sm_70", "+ptx60", false},  {"sm_72", "+ptx61", false},  {"sm_75", "+ptx63", false},
    {"sm_80", "+ptx70", false},  {"sm_86", "+ptx71", false},  {"sm_87", "+ptx74", false},
    {"sm_88", "+ptx90", false},  {"sm_89", "+ptx78", false},  {"sm_90", "+ptx78", false},
    {"sm_90a", "+ptx80", false}, {"sm_100", "+ptx86", false}, {"sm_101", "+ptx86", false},
    {"sm_103", "+ptx88", false}, {"sm_110", "+ptx90", false}, {"sm_120", "+ptx87", false},
    {"sm_121", "+ptx88", false}, {NULL, NULL, false},
};

static void barrier(struct job *job) {
  static const char name[] = "llvm.nvvm.barrier.cta.sync.aligned.all"; // since LLVM 21
  bool is_known = LLVMLookupIntrinsicID(name, strlen(name));
  LLVMValueRef number = LLVMConstNull(job->i32);
  emit_call(job, is_known ? name : "llvm.nvvm.barrier0", LLVMVoidTypeInContext(job->context),
            &number, is_known);
}

// LLVM reads the attribute since version 21, and the annotations until then.
static void require_group_size(struct job *job) {
  const unsigned *size = job->group_size;
  char text[40];
  snprintf(text, sizeof text, "%u,%u,%u", size[0], size[1], size[2]);
  ir_set_string_attribute(job->kernel, "nvvm.reqntid", text);
  for (int axis = 0; axis < 3; axis++) {
    int length = snprintf(text, sizeof text, "reqntid%c", "xyz"[axis]);
    LLVMMetadataRef parts[] = {LLVMValueAsMetadata(job->kernel),
                               LLVMMDStringInContext2(job->context, text, (size_t)length),
                               ir_number(job->context, (int)size[axis])};
    LLVMAddNamedMetadataOperand(
        job->module, "nvvm.annotations",
        LLVMMetadataAsValue(job->context, LLVMMDNodeInContext2(job->context, parts, 3)));
  }
}

static bool finish(struct job *job) {
  if (job->group_size[2] > MAX_GROUP_DEPTH)
    return job_refuse(job, "its groups are more than %d deep", MAX_GROUP_DEPTH);
  require_group_size(job);
  return place_and_optimise(job) && job_emit(job, LLVMAssemblyFile);
}

const struct backend nvptx_backend = {
    .name = "nvptx",
    .extension = "ptx",
    .triple = "nvptx64-nvidia-cuda",
    .chips = chips,
    .level = LLVMCodeGenLevelDefault,
    .kernel_convention = LLVMPTXKernelCallConv,
    .lines = LINES_DIRECTIVES, // tables would mark the PTX as `debug`, which ptxas optimises less
    // Tables go to global memory: the constant bank holds 64 KiB, and serialises differing
    // addresses.
    .table_space = 1,
    .max_integer_width = 128,
    .max_tile_bytes = 48 << 10,
    .max_table_bytes = 1 << 20,
    .max_instructions = 15000,
    .libclc = "nvptx64--.bc",
    .atomic_scope = "device",
    .local_id = "llvm.nvvm.read.ptx.sreg.tid.",
    .group_id = "llvm.nvvm.read.ptx.sreg.ctaid.",
    .barrier = barrier,
    .finish = finish,
};

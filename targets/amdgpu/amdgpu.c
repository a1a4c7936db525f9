// AMDGPU code objects. Each is machine code for one chip or, if generic, for one family.
//
// Without fast-math flags the back end keeps subnormals, rounds division and square roots
// correctly, and fuses nothing.
#include "targets/amdgpu/lld.h"
#include "targets/gpu/lowering.h"

#include <stdio.h>

#define DEFAULT(name) {name, "", true}
#define CHIP(name) {name, "", false}

// clang-format off
static const struct chip chips[] = {
    DEFAULT("gfx90a"),          // Instinct MI200
    DEFAULT("gfx9-4-generic"),  // Instinct MI300 and MI350
    CHIP("gfx942"),             // MI300 alone, which is the default with LLVM 19
    DEFAULT("gfx10-3-generic"), // RDNA 2
    DEFAULT("gfx11-generic"),   // RDNA 3 and 3.5
    DEFAULT("gfx12-generic"),   // RDNA 4
    CHIP("gfx9-generic"), CHIP("gfx10-1-generic"), CHIP("gfx950"),
    CHIP("gfx900"), CHIP("gfx902"), CHIP("gfx904"), CHIP("gfx906"), CHIP("gfx908"), CHIP("gfx909"),
    CHIP("gfx90c"), CHIP("gfx1010"), CHIP("gfx1011"), CHIP("gfx1012"), CHIP("gfx1013"),
    CHIP("gfx1030"), CHIP("gfx1031"), CHIP("gfx1032"), CHIP("gfx1033"), CHIP("gfx1034"),
    CHIP("gfx1035"), CHIP("gfx1036"), CHIP("gfx1100"), CHIP("gfx1101"), CHIP("gfx1102"),
    CHIP("gfx1103"), CHIP("gfx1150"), CHIP("gfx1151"), CHIP("gfx1152"), CHIP("gfx1153"),
    CHIP("gfx1200"), CHIP("gfx1201"),
    {NULL, NULL, false},
};
// clang-format on

// The instruction itself orders no memory.
static void barrier(struct job *job) {
  unsigned group = LLVMGetSyncScopeID(job->context, "workgroup", strlen("workgroup"));
  LLVMBuildFenceSyncScope(job->builder, LLVMAtomicOrderingRelease, group, "");
  emit_call(job, "llvm.amdgcn.s.barrier", LLVMVoidTypeInContext(job->context), NULL, 0);
  LLVMBuildFenceSyncScope(job->builder, LLVMAtomicOrderingAcquire, group, "");
}

// Buffers are in the device's own memory, where an atomic needs no compare-and-swap loop.
static void mark_atomic(struct job *job, LLVMValueRef instruction) {
  (void)job;
  if (LLVMIsAAtomicRMWInst(instruction))
    ir_set_node(instruction, "amdgpu.no.fine.grained.memory", NULL, 0);
}

// LLVM 22 divides integers that it knows to fit 24 bits with a float reciprocal, which is wrong
// from 2^22 on: 12582914 / 3 gives 4194305. Empty inline assembly hides the dividend's range.
// Division by a constant is a multiplication, except on 64 bits.
static void guard_division(struct job *job, LLVMValueRef division) {
  LLVMOpcode opcode = opcode_of(division);
  if (!is_division(division) || !is_integer(division))
    return;
  unsigned width = bits_of(division);
  if (width <= 16 || width > 64 || (width <= 32 && LLVMIsAConstantInt(operand(division, 1))))
    return;
  LLVMTypeRef word = width <= 32 ? job->i32 : job->i64;
  LLVMValueRef operands[2];
  for (unsigned i = 0; i < 2; i++)
    operands[i] = LLVMBuildIntCast2(job->builder, operand(division, i), word,
                                    opcode == LLVMSDiv || opcode == LLVMSRem, "");
  LLVMTypeRef type = LLVMFunctionType(word, &word, 1, false);
  LLVMValueRef hide = LLVMGetInlineAsm(type, "", 0, "=v,0", strlen("=v,0"), false, false,
                                       LLVMInlineAsmDialectATT, false);
  LLVMValueRef dividend = LLVMBuildCall2(job->builder, type, hide, operands, 1, "");
  ir_replace(division,
             emit_resize(job, emit_op(job, opcode, dividend, operands[1]), LLVMTypeOf(division)));
}

// Generic chips need version 6. Older releases of ROCm load only version 5: see rt/driver/hsaco.c.
// An older libclc brings a version of its own.
static void set_code_object_version(struct job *job) {
  int version = strstr(job->target->chip->name, "generic") ? 600 : 500;
  set_module_flag(job->module, "amdhsa_code_object_version", ir_number(job->context, version));
}

static bool prepare(struct job *job) {
  unsigned items = job->group_size[0] * job->group_size[1] * job->group_size[2];
  char range[24];
  snprintf(range, sizeof range, "%u,%u", items, items);
  ir_set_string_attribute(job->kernel, "amdgpu-flat-work-group-size", range);
  ir_set_string_attribute(job->kernel, "uniform-work-group-size", "true");
  LLVMSetVisibility(job->kernel, LLVMProtectedVisibility);
  return job_visit(job, mark_atomic) && place_and_optimise(job) && job_visit(job, guard_division);
}

// The optimiser has noted the occupancy of the chip that it worked for.
static bool finish(struct job *job) {
  static const char occupancy[] = "amdgpu-waves-per-eu";
  LLVMRemoveStringAttributeAtIndex(job->kernel, LLVMAttributeFunctionIndex, occupancy,
                                   strlen(occupancy));
  set_code_object_version(job);
  return job_emit(job, LLVMObjectFile) && link_with_lld(job);
}

const struct backend amdgpu_backend = {
    .name = "amdgpu",
    .extension = "hsaco",
    .triple = "amdgcn-amd-amdhsa",
    .chips = chips,
    .level = LLVMCodeGenLevelDefault,
    .kernel_convention = LLVMAMDGPUKERNELCallConv,
    .lines = LINES_TABLES,
    .table_space = 4,
    .private_space = 5,
    .max_integer_width = 128,
    .max_tile_bytes = 64 << 10,
    .max_table_bytes = 1 << 20,
    .max_instructions = 5000,
    .libclc = "amdgcn-amd-amdhsa.bc",
    .older_libclc = "amdgcn--amdhsa.bc",
    .atomic_scope = "agent",
    .local_id = "llvm.amdgcn.workitem.id.",
    .group_id = "llvm.amdgcn.workgroup.id.",
    .barrier = barrier,
    .prepare = prepare,
    .finish = finish,
};

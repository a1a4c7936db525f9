// SPIR-V 1.2 for OpenCL. The driver optimises it, so nothing is optimised here.
//
// LLVM's back end miscompiles integers of odd widths, aborts on many intrinsics, and has to guess
// the type behind each pointer. It is therefore given only scalars of ordinary widths, branches,
// and byte offsets, and the kernel is checked once more for that just before emission.
#include "targets/spirv/spirv.h"

enum { CLK_LOCAL_MEM_FENCE = 1 };

// A name only chooses the shapes of the tiles, as in limits.c.
static const struct chip chips[] = {
    {"", "", true}, {"nvidia", "", false}, {"amd", "", false}, {NULL, NULL, false}};

static void barrier(struct job *job) {
  LLVMValueRef flags = LLVMConstInt(job->i32, CLK_LOCAL_MEM_FENCE, false);
  LLVMValueRef call =
      emit_opencl_call(job, "_Z7barrierj", LLVMVoidTypeInContext(job->context), &flags, 1);
  ir_add_attribute(LLVMGetCalledValue(call), "convergent", 0);
}

// SPIR-V has no poison to freeze, and a driver's compiler may take an undefined value for poison.
static void remove_undefined(struct job *job, LLVMValueRef instruction) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef value = operand(instruction, i);
    if (LLVMIsUndef(value))
      LLVMSetOperand(instruction, i, LLVMConstNull(LLVMTypeOf(value)));
  }
  if (LLVMIsAFreezeInst(instruction)) {
    ir_replace(instruction, operand(instruction, 0));
  } else if (calls_intrinsic(instruction, "llvm.assume")) {
    ir_replace(instruction, NULL);
  } else if (LLVMIsAUnreachableInst(instruction)) {
    LLVMBuildRetVoid(job->builder);
    ir_replace(instruction, NULL);
  } else if (LLVMIsABranchInst(instruction)) {
    ir_set_metadata(instruction, "llvm.loop", NULL);
  }
}

static bool is_resize(LLVMValueRef value) {
  return LLVMIsATruncInst(value) || LLVMIsAZExtInst(value) || LLVMIsASExtInst(value);
}

// The back end merges two resizes in a row and can lose the conversion: `(unsigned)(uint8_t)word`
// becomes a 32-bit `and` of a 64-bit value. An operation between them prevents that.
static void separate_resizes(struct job *job, LLVMValueRef instruction) {
  LLVMValueRef source = is_resize(instruction) ? operand(instruction, 0) : NULL;
  if (source && is_resize(source))
    LLVMSetOperand(instruction, 0, emit_op_constant(job, LLVMXor, source, 0));
}

static void check_value(struct job *job, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMIsAConstantExpr(value))
    job_refuse(job, "it computes with the address of a table");
  else if (is_kind(type, LLVMStructTypeKind) || is_kind(type, LLVMArrayTypeKind))
    job_refuse(job, "it moves a whole struct or array as one value");
  else if (type != job->i1 && type != job->i8 && type != job->i16 && type != job->i32 &&
           type != job->i64 && type != job->f32 && type != job->f64 &&
           !is_kind(type, LLVMPointerTypeKind) && !is_kind(type, LLVMVoidTypeKind) &&
           !is_kind(type, LLVMLabelTypeKind))
    job_refuse(job, "it needs a type that SPIR-V lacks");
}

static void check_instruction(struct job *job, LLVMValueRef instruction) {
  check_value(job, instruction);
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    check_value(job, operand(instruction, i));
}

static bool lower(struct job *job) {
  return job_visit(job, lower_integers) && job_visit(job, lower_to_mem_loop) &&
         job_run_passes(job, "always-inline,function(instsimplify,lower-switch,fix-irreducible,"
                             "unreachableblockelim,adce),globaldce") &&
         // From here on no pass may fold: it would bring back odd widths and constant addresses.
         use_carriers(job) && flatten_addresses(job) &&
         job_run_passes(job, "function(dce),globaldce") && job_visit(job, remove_undefined) &&
         job_visit(job, separate_resizes) && job_visit(job, check_instruction);
}

static bool finish(struct job *job) {
  if (!lower(job))
    return false;
  job->image.arithmetic = spirv_arithmetic(job->kernel);
  return job_emit(job, LLVMObjectFile);
}

const struct backend spirv_backend = {
    .name = "spirv",
    .extension = "spv",
    .triple = "spirv64v1.2-unknown-unknown",
    .chips = chips,
    .is_portable = true,
    // LLVM keeps the labels of a function in a static table, by address, so a second module in
    // one process may get the first one's.
    .is_single_use = true,
    .oldest_llvm = 22, // the lowerings avoid the faults of this one
    .level = LLVMCodeGenLevelNone,
    .kernel_convention = LLVMSPIRKERNELCallConv,
    .function_convention = LLVMSPIRFUNCCallConv,
    .lines = LINES_NONE, // the back end writes no OpLine
    .table_space = 2,
    .max_integer_width = 64,
    .max_tile_bytes = 64 << 10,  // the driver checks the device's own limit
    .max_table_bytes = 64 << 10, // what OpenCL guarantees
    .max_instructions = 60000,
    .atomic_scope = "device",
    .local_id = "_Z12get_local_idj",
    .group_id = "_Z12get_group_idj",
    .barrier = barrier,
    .finish = finish,
};

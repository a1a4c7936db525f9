// Where space 0 is generic, an object can move to its own space behind a cast. The optimiser then
// removes the casts wherever an access can reach only one space.
#include "targets/gpu/lowering.h"

static void move_table(struct job *job, LLVMValueRef table, unsigned space) {
  LLVMTypeRef type = LLVMGlobalGetValueType(table);
  LLVMValueRef moved = LLVMAddGlobalInAddressSpace(job->module, type, "table", space);
  LLVMSetInitializer(moved, LLVMGetInitializer(table));
  LLVMSetGlobalConstant(moved, true);
  LLVMSetLinkage(moved, LLVMInternalLinkage);
  LLVMSetAlignment(moved, LLVMGetAlignment(table));
  LLVMReplaceAllUsesWith(table, LLVMConstAddrSpaceCast(moved, LLVMTypeOf(table)));
  LLVMDeleteGlobal(table);
}

// The builder takes an alloca's space from the module's data layout.
static void move_private(struct job *job, LLVMValueRef variable) {
  if (!LLVMIsAAllocaInst(variable) || space_of(variable) != 0)
    return;
  LLVMValueRef moved =
      LLVMBuildArrayAlloca(job->builder, LLVMGetAllocatedType(variable), operand(variable, 0), "");
  LLVMSetAlignment(moved, LLVMGetAlignment(variable));
  ir_replace(variable, LLVMBuildAddrSpaceCast(job->builder, moved, LLVMTypeOf(variable), ""));
}

bool place_and_optimise(struct job *job) {
  for (LLVMValueRef at = LLVMGetFirstGlobal(job->module), next; at; at = next) {
    next = LLVMGetNextGlobal(at);
    if (space_of(at) == 0)
      move_table(job, at, job->backend->table_space);
    else
      LLVMSetLinkage(at, LLVMInternalLinkage);
  }
  return (job->backend->private_space == 0 || job_visit(job, move_private)) &&
         job_run_passes(job, "default<O2>");
}

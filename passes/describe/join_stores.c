// A conditional store needs a mask, which is slow on most CPUs, and a snapshot on a GPU.
// LLVM sinks stores only if the arms make them in the same order and it can tell them apart.
// Here the order is free, and the runtime checks that what changed places does not overlap.
#include "passes/describe/join_stores.h"

#include "passes/describe/accesses.h"
#include "passes/describe/slice.h"
#include "passes/support/branches.h"

// Whether a store can move to the end of its block. With `assume`, notes what that takes.
static bool can_sink(struct nest *nest, struct access *store, bool assume) {
  for (LLVMValueRef at = store->instruction; (at = LLVMGetNextInstruction(at));) {
    struct access *later = nest_access(nest, at);
    if (!later || accesses_are_apart(nest, store, later))
      continue;
    if (later->is_write ? later->address == store->address
                        : later->array->is_written || accesses_may_share_point(nest, later))
      return false;
    if (assume && later->is_write)
      store->distinct = later->distinct = true;
    else if (assume)
      later->frozen = true;
  }
  return true;
}

static struct access *last_store_like(struct nest *nest, LLVMValueRef branch,
                                      const struct access *model) {
  for (LLVMValueRef at = branch; (at = LLVMGetPreviousInstruction(at));) {
    struct access *store = nest_access(nest, at);
    if (store && store->is_write && store->address == model->address)
      return store->type == model->type && can_sink(nest, store, false) ? store : NULL;
  }
  return NULL;
}

// The first of the stores lives on, in the join.
static void merge(struct nest *nest, LLVMBasicBlockRef join, access_list stores) {
  LLVMBuilderRef builder = nest->builder;
  struct access *merged = stores.items[0];
  LLVMValueRef first = LLVMGetFirstInstruction(join);
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(merged->instruction);
  unsigned alignment = LLVMGetAlignment(merged->instruction);
  build_before(builder, first);
  LLVMValueRef value = LLVMBuildPhi(builder, merged->type, "");
  EACH (store, stores) {
    can_sink(nest, store, true);
    ir_add_incoming(value, operand(store->instruction, 0), block_of(store->instruction));
    if (LLVMGetAlignment(store->instruction) < alignment)
      alignment = LLVMGetAlignment(store->instruction);
    if (store == merged) {
      map_put(nest->arena, &nest->access_by_instruction, store->instruction, NULL);
      LLVMInstructionEraseFromParent(store->instruction);
      continue;
    }
    merged->distinct |= store->distinct;
    EACH (subscript, store->subscripts)
      PUSH(nest->arena, merged->subscripts, subscript);
    accesses_remove(nest, store);
  }

  LLVMPositionBuilderBefore(builder, ir_after_phis(first));
  LLVMSetCurrentDebugLocation2(builder, location);
  LLVMValueRef word = form_build(builder, merged->address, ir_same_value, NULL);
  merged->instruction = LLVMBuildStore(
      builder, value, LLVMBuildIntToPtr(builder, word, build_pointer_type(builder), ""));
  LLVMSetAlignment(merged->instruction, alignment);
  merged->always = accesses_always_from(nest, join, NULL);
  map_put(nest->arena, &nest->access_by_instruction, merged->instruction, merged);
}

static void merge_at(struct nest *nest, LLVMBasicBlockRef join) {
  value_list branches = branches_into(nest->arena, join);
  const struct loop *loop = nest_loop_of(nest, join);
  if (branches.count < 2 || !loop || join == loop->header)
    return;
  EACH (branch, branches)
    if (LLVMGetNumSuccessors(branch) != 1 || nest_loop_of(nest, block_of(branch)) != loop)
      return;
  // From the last store up, so that those of the first arm keep their order.
  for (LLVMValueRef at = LLVMGetPreviousInstruction(branches.items[0]), before; at; at = before) {
    before = LLVMGetPreviousInstruction(at);
    const struct access *model = nest_access(nest, at);
    access_list stores = {0};
    EACH (branch, branches) {
      struct access *store = model && model->is_write && !form_is_constant(model->address)
                                 ? last_store_like(nest, branch, model)
                                 : NULL;
      if (store)
        PUSH(nest->arena, stores, store);
    }
    if (stores.count == branches.count && stores.items[0] == model)
      merge(nest, join, stores);
  }
}

void join_stores(struct nest *nest) {
  for (int i = 0; i < flow_block_count(nest->flow); i++)
    merge_at(nest, flow_block(nest->flow, i));
}

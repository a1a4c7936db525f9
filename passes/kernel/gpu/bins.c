#include "passes/kernel/gpu/bins.h"

#include "passes/plan/on_chip.h"

LLVMValueRef bins_identity(const struct array *array, LLVMTypeRef type) {
  return array->private_kind == STENCIL_AND ? LLVMConstAllOnes(type) : LLVMConstNull(type);
}

static LLVMValueRef build_atomic(LLVMBuilderRef ir, enum stencil_private_kind kind,
                                 LLVMValueRef pointer, LLVMValueRef value) {
  static const LLVMAtomicRMWBinOp operations[] = {[STENCIL_ADD] = LLVMAtomicRMWBinOpAdd,
                                                  [STENCIL_AND] = LLVMAtomicRMWBinOpAnd,
                                                  [STENCIL_OR] = LLVMAtomicRMWBinOpOr,
                                                  [STENCIL_XOR] = LLVMAtomicRMWBinOpXor};
  return LLVMBuildAtomicRMW(ir, operations[kind], pointer, value, LLVMAtomicOrderingMonotonic,
                            false);
}

// An atomic addition would carry into the neighbours. But a + b = (a ^ b) + 2 (a & b), so the
// carries can be added in turn, within the mask. They end after one round for each bit at most.
static void add_within(LLVMBuilderRef ir, LLVMValueRef pointer, LLVMValueRef value,
                       LLVMValueRef mask) {
  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir), loop = build_block(ir, "carry");
  LLVMBasicBlockRef after = build_block(ir, "carried");
  build_fall_into(ir, loop);
  LLVMValueRef rest = LLVMBuildPhi(ir, LLVMTypeOf(value), "rest");
  LLVMValueRef both = build_op(ir, LLVMAnd, build_atomic(ir, STENCIL_XOR, pointer, rest), rest);
  LLVMValueRef carries = build_op(ir, LLVMAnd, build_op_constant(ir, LLVMShl, both, 1), mask);
  ir_add_incoming(rest, value, before);
  ir_add_incoming(rest, carries, loop);
  LLVMBuildCondBr(ir, LLVMBuildIsNotNull(ir, carries, ""), loop, after);
  LLVMPositionBuilderAtEnd(ir, after);
}

// A narrow element is updated through the 32 bits around it, of which a buffer has all.
static void update_global(const struct group *group, const struct array *array,
                          LLVMValueRef address, LLVMValueRef value) {
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef offset = group_offset(group, array, address);
  if (bits_of(value) >= 32) {
    build_atomic(ir, array->private_kind, group_buffer_at(group, array->index, offset), value);
    return;
  }
  LLVMTypeRef type = build_int_type(ir);
  LLVMValueRef pointer =
      group_buffer_at(group, array->index, build_op_constant(ir, LLVMAnd, offset, -4));
  LLVMValueRef shift = build_op_constant(
      ir, LLVMMul, build_op_constant(ir, LLVMAnd, LLVMBuildTrunc(ir, offset, type, ""), 3), 8);
  LLVMValueRef mask =
      build_op(ir, LLVMShl, LLVMConstInt(type, (1u << bits_of(value)) - 1, false), shift);
  value = build_op(ir, LLVMShl, LLVMBuildZExt(ir, value, type, ""), shift);
  if (array->private_kind == STENCIL_AND)
    value = build_op(ir, LLVMOr, value, LLVMBuildNot(ir, mask, ""));
  if (array->private_kind == STENCIL_ADD)
    add_within(ir, pointer, value, mask);
  else
    build_atomic(ir, array->private_kind, pointer, value);
}

static LLVMTypeRef local_type(const struct group *group, const struct bins *bins) {
  return LLVMIntTypeInContext(build_context(group->ir), 8 * on_chip_bin_size(bins));
}

static LLVMValueRef local_bin(const struct group *group, const struct bins *bins,
                              LLVMValueRef index) {
  return group_local_at(group, map_get(&group->memories, bins), index);
}

// It is aligned as the elements are.
static LLVMValueRef build_origin(const struct group *group, const struct bins *bins) {
  return build_op_constant(group->ir, LLVMAnd, group_word(group, bins->word), -bins->size);
}

void bins_update(const struct group *group, const struct array *array, LLVMValueRef address,
                 LLVMValueRef value) {
  LLVMBuilderRef ir = group->ir;
  const struct bins *bins = plan_bins(group->nest, array);
  if (!bins) {
    update_global(group, array, address, value);
    return;
  }
  LLVMValueRef index = build_op_constant(
      ir, LLVMUDiv, build_op(ir, LLVMSub, address, build_origin(group, bins)), bins->size);
  LLVMBasicBlockRef outside =
      build_if(ir, build_compare(ir, LLVMIntULT, index, build_word(ir, bins->count)), "local");
  build_atomic(ir, array->private_kind, local_bin(group, bins, index),
               LLVMBuildZExtOrBitCast(ir, value, local_type(group, bins), ""));
  LLVMBasicBlockRef after = build_block(ir, "updated");
  LLVMBuildBr(ir, after);
  LLVMPositionBuilderAtEnd(ir, outside);
  update_global(group, array, address, value);
  build_fall_into(ir, after);
}

void bins_clear(struct group *group) {
  struct arena *arena = group->nest->arena;
  EACH (array, group->nest->arrays) {
    const struct bins *bins = plan_bins(group->nest, array);
    if (!bins)
      continue;
    LLVMTypeRef type = local_type(group, bins);
    map_put(arena, &group->memories, bins,
            group_add_local(group, type, bins->count, arena_print(arena, "bins%d", array->index)));
    struct sharing share = group_share_out(group, bins->count);
    LLVMBasicBlockRef after = build_if(group->ir, share.in_range, "bin");
    LLVMBuildStore(group->ir, bins_identity(array, type), local_bin(group, bins, share.number));
    build_fall_into(group->ir, after);
    group_end_sharing(group, share.loop);
  }
  if (on_chip_has_bins(group->nest))
    group_barrier(group);
}

// A bin that has changed was updated by a point, so it lies within the buffer.
void bins_flush(const struct group *group) {
  LLVMBuilderRef ir = group->ir;
  if (on_chip_has_bins(group->nest))
    group_barrier(group);
  EACH (array, group->nest->arrays) {
    const struct bins *bins = plan_bins(group->nest, array);
    if (!bins)
      continue;
    struct sharing share = group_share_out(group, bins->count);
    LLVMBasicBlockRef after = build_if(ir, share.in_range, "bin");
    LLVMValueRef bin = local_bin(group, bins, share.number);
    LLVMValueRef value = LLVMBuildLoad2(ir, local_type(group, bins), bin, "");
    value = LLVMBuildTruncOrBitCast(ir, value, bins->type, "");
    LLVMBasicBlockRef flushed = build_if(
        ir, build_compare(ir, LLVMIntNE, value, bins_identity(array, bins->type)), "flush");
    LLVMValueRef origin = build_origin(group, bins);
    LLVMValueRef offset =
        build_op_constant(ir, LLVMMul, build_to_word(ir, share.number), bins->size);
    update_global(group, array, build_op(ir, LLVMAdd, origin, offset), value);
    build_fall_into(ir, flushed);
    build_fall_into(ir, after);
    group_end_sharing(group, share.loop);
  }
}

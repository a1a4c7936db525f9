// Without `restrict`, any store may change `g->nx`, so LICM moves nothing. Here it is moved anyway,
// and a marker has the runtime check that no store does. A cell is a pure call, not a load, so that
// no pass concludes from its new place that its address is valid.
#include "passes/normalise/cells.h"

#include "passes/normalise/cold_paths.h"
#include "passes/normalise/errors.h"
#include "passes/normalise/maths.h"
#include "passes/support/bridge.h"

struct use {
  LLVMValueRef instruction, pointer, object;
  LLVMTypeRef type;
  bool is_store, has_fixed_offset;
};
typedef LIST(struct use) use_list; // in an order that respects dominance

static bool is_invariant(const struct nest *nest, LLVMValueRef value) {
  return !LLVMIsAAllocaInst(value) &&
         (!LLVMIsAInstruction(value) || block_of(value) == LLVMGetEntryBasicBlock(nest->body));
}

static void build_in_entry(struct nest *nest) {
  build_before(nest->builder, terminator_of(LLVMGetEntryBasicBlock(nest->body)));
  LLVMSetCurrentDebugLocation2(nest->builder, NULL);
}

static bool hoist_instruction(struct nest *nest, LLVMValueRef instruction) {
  bool divides = is_division(instruction), harmless = bridge_is_speculatable(instruction);
  if (!harmless && !divides && !maths_is_call(instruction))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (!is_invariant(nest, operand(instruction, i)))
      return false;
  build_in_entry(nest);
  if (divides && !harmless) { // lest a pass conclude that the divisor is not zero
    LLVMValueRef divisor = LLVMBuildFreeze(nest->builder, operand(instruction, 1), "");
    LLVMValueRef zero =
        build_compare(nest->builder, LLVMIntEQ, divisor, LLVMConstNull(LLVMTypeOf(divisor)));
    LLVMSetOperand(instruction, 1,
                   build_op(nest->builder, LLVMOr, divisor,
                            LLVMBuildZExt(nest->builder, zero, LLVMTypeOf(divisor), "")));
  }
  LLVMValueRef place = LLVMGetNextInstruction(instruction);
  LLVMInstructionRemoveFromParent(instruction);
  LLVMInsertIntoBuilder(nest->builder, instruction);
  errors_mark_moved(nest, instruction, place);
  return true;
}

bool cells_hoist_arithmetic(struct nest *nest) {
  struct flow *flow = flow_analyse(nest->body);
  bool changed = false;
  for (int i = 1; i < flow_block_count(flow); i++)
    EACH_INSTRUCTION (instruction, flow_block(flow, i))
      changed |= hoist_instruction(nest, instruction);
  flow_free(flow);
  return changed;
}

static use_list find_uses(struct nest *nest, const struct flow *flow) {
  use_list uses = {0};
  for (int i = 0; i < flow_block_count(flow); i++)
    EACH_INSTRUCTION (instruction, flow_block(flow, i)) {
      if (!is_access(instruction))
        continue;
      LLVMValueRef pointer = ir_address(instruction), object = bridge_underlying_object(pointer);
      int64_t offset;
      if (!LLVMIsAAllocaInst(object))
        PUSH(nest->arena, uses,
             {instruction, pointer, object, ir_accessed_type(instruction),
              opcode_of(instruction) == LLVMStore,
              bridge_strip_offsets(pointer, nest->module, &offset) == object});
    }
  return uses;
}

// Whether a store is in a loop that ends before the load.
static bool is_in_earlier_loop(const struct flow *flow, LLVMValueRef store, LLVMValueRef load) {
  for (struct flow_loop *loop = flow_loop_of(flow, block_of(store));
       loop && !flow_contains(loop, block_of(load)); loop = flow_parent(loop))
    if (flow_dominates(flow, flow_header(loop), block_of(load)))
      return true;
  return false;
}

// Whether the address is better seen as an element of an array, such as the c[0] of a scratch row.
static bool is_element(const struct flow *flow, const use_list *uses, int first, bool bold,
                       bool in_array) {
  const struct use *use = &uses->items[first];
  EACH (other, *uses) {
    if (other.pointer == use->pointer && other.type != use->type)
      return true;
    if (other.pointer == use->pointer || other.object != use->object ||
        (other.type != use->type && !in_array) || (other.has_fixed_offset && use->has_fixed_offset))
      continue;
    if (use->is_store ||
        (other.is_store && (!bold || other_at < first ||
                            is_in_earlier_loop(flow, other.instruction, use->instruction))))
      return true;
  }
  return false;
}

// Of numbers, which memset and memcpy reach through other types.
static bool is_local_array(const struct nest *nest, LLVMValueRef object) {
  const struct input *input = nest_input(nest, object);
  if (!input || !LLVMIsAAllocaInst(input->value))
    return false;
  LLVMTypeRef type = LLVMGetAllocatedType(input->value);
  while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    type = LLVMGetElementType(type);
  return LLVMGetTypeKind(type) != LLVMStructTypeKind;
}

static bool is_within_variable(const struct nest *nest, const struct use *use) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(nest->module);
  int64_t offset, size = 0;
  LLVMValueRef base = bridge_strip_offsets(use->pointer, nest->module, &offset);
  if (ir_calls(base, "llvm.threadlocal.address"))
    base = operand(base, 0);
  if (LLVMIsAGlobalVariable(base) && LLVMGetLinkage(base) != LLVMExternalWeakLinkage &&
      LLVMTypeIsSized(LLVMGlobalGetValueType(base)))
    size = (int64_t)LLVMABISizeOfType(layout, LLVMGlobalGetValueType(base));
  if (nest_input(nest, base))
    size = nest_input(nest, base)->object_size;
  return offset >= 0 && offset <= size - (int64_t)LLVMStoreSizeOfType(layout, use->type);
}

// How many loops must have an iteration for the access to be sure to happen, or none.
static int sure_depth(const struct nest *nest, const struct flow *flow, const struct use *use,
                      bool may_stop) {
  if (is_within_variable(nest, use))
    return 0;
  LLVMBasicBlockRef block = block_of(use->instruction);
  struct flow_loop *loop = flow_loop_of(flow, block);
  if (!loop || may_stop)
    return STENCIL_NONE;
  int depth = 0;
  for (; loop; loop = flow_parent(loop)) {
    if (!flow_latch(loop) || !flow_dominates(flow, block, flow_latch(loop)) ||
        (block != flow_header(loop) && !flow_exiting_block(loop)))
      return STENCIL_NONE;
    depth += depth || block != flow_header(loop);
    if (!(block = flow_preheader(loop)))
      return STENCIL_NONE;
  }
  return depth;
}

static LLVMValueRef build_cell(struct nest *nest, const struct use *use, int sure) {
  char *type = LLVMPrintTypeToString(use->type);
  LLVMValueRef cell = build_call(nest->builder, arena_print(nest->arena, CELL_MARKER ".%s", type),
                                 use->type, VALUES(use->pointer));
  LLVMDisposeMessage(type);
  bridge_set_pure(ir_callee(cell));
  if (sure != STENCIL_NONE)
    ir_set_tag(cell, SURE_TAG, sure);
  return cell;
}

static LLVMValueRef find_return(LLVMValueRef function) {
  EACH_BLOCK (block, function)
    if (opcode_of(terminator_of(block)) == LLVMRet)
      return terminator_of(block);
  return NULL;
}

// Gives the cell a variable, which SROA turns into phis.
static void make_cell(struct nest *nest, const struct flow *flow, use_list *uses, int first,
                      bool may_stop) {
  LLVMBuilderRef builder = nest->builder;
  const struct use use = uses->items[first];
  LLVMValueRef store = NULL;
  int sure = STENCIL_NONE;
  build_in_entry(nest);
  LLVMValueRef variable = build_variable(builder, use.type, "cell");
  EACH (other, *uses) {
    if (other.pointer != use.pointer)
      continue;
    int depth = sure_depth(nest, flow, &other, may_stop);
    if (sure == STENCIL_NONE || (depth != STENCIL_NONE && depth < sure))
      sure = depth;
    store = other.is_store && !store ? other.instruction : store;
    LLVMSetOperand(other.instruction, other.is_store, variable);
  }

  // A load in the entry block comes before the end of it.
  bool in_entry = block_of(use.instruction) == LLVMGetEntryBasicBlock(nest->body);
  if (in_entry)
    build_before(builder, use.instruction);
  LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(use.instruction));
  LLVMValueRef initial = build_cell(nest, &use, sure), marker;
  LLVMBuildStore(builder, initial, variable);
  if (store) {
    build_before(builder, find_return(nest->body));
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(store));
    marker =
        build_call(builder, WRITE_BACK_MARKER, NULL,
                   VALUES(use.pointer, LLVMBuildLoad2(builder, use.type, variable, ""), initial));
    if (is_within_variable(nest, &use) && LLVMIsAArgument(use.object))
      ir_set_tag(marker, SURE_TAG, 0);
  } else {
    int64_t size = ir_size_of(nest->module, use.type);
    marker = build_call(builder, READ_MARKER, NULL, VALUES(use.pointer, build_int(builder, size)));
  }
  bridge_set_marker(ir_callee(marker));
}

bool cells_hoist(struct nest *nest, bool bold) {
  if (!find_return(nest->body))
    return false;
  struct flow *flow = flow_analyse(nest->body);
  use_list uses = find_uses(nest, flow);
  struct map seen = {0};
  bool changed = false,
       may_stop = nest->failures.count || nest->has_traps || cold_paths_are_in(nest);
  EACH (use, uses) {
    if (!is_invariant(nest, use.pointer) || map_get(&seen, use.pointer))
      continue;
    map_put(nest->arena, &seen, use.pointer, use.pointer);
    if (!is_element(flow, &uses, use_at, bold, is_local_array(nest, use.object))) {
      make_cell(nest, flow, &uses, use_at, may_stop);
      changed = true;
    }
  }
  flow_free(flow);
  return changed;
}

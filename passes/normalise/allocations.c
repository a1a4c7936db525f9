#include "passes/normalise/allocations.h"

#include "passes/normalise/traps.h"
#include "passes/normalise/trust.h"
#include "passes/support/branches.h"
#include "passes/support/bridge.h"
#include "passes/support/callees.h"
#include "passes/support/counters.h"

enum { MOST_BLOCKS = 16, MOST_BYTES = STENCIL_WORK_SPACE / MOST_BLOCKS };
enum { MOST_FIXED_BYTES = 32 << 10, ALIGNMENT = 64 };

struct block {
  LLVMValueRef call;
  struct flow_loop *loop;
  value_list frees;
  bool may_be_null; // its address meets a null one, as that of a vector with no elements
};

// False if its address may be kept, or is needed as a number.
static bool follow_address(struct nest *nest, const struct flow *flow, struct block *block) {
  value_list pointers = {0};
  struct map seen = {0};
  PUSH(nest->arena, pointers, block->call);
  EACH (pointer, pointers)
    EACH_USER (user, pointer) {
      LLVMOpcode opcode = opcode_of(user);
      if (!flow_contains(block->loop, block_of(user)) ||
          (opcode == LLVMPHI && block_of(user) == flow_header(block->loop)))
        return false;
      if (map_get(&seen, user) && opcode != LLVMStore)
        continue;
      map_put(nest->arena, &seen, user, user);
      for (int i = 0; opcode == LLVMPHI && i < LLVMGetNumOperands(user); i++)
        block->may_be_null |= LLVMIsNull(operand(user, i)) &&
                              !flow_dominates(flow, block_of(block->call), block_of(user));
      if (opcode == LLVMGetElementPtr || opcode == LLVMPHI || opcode == LLVMSelect)
        PUSH(nest->arena, pointers, user);
      else if (callees_frees(user))
        PUSH(nest->arena, block->frees, user);
      else if (opcode == LLVMStore ? operand(user, 0) == pointer
                                   : opcode != LLVMLoad && opcode != LLVMICmp &&
                                         opcode != LLVMPtrToInt && !LLVMIsAMemIntrinsic(user))
        return false;
    }
  return block->frees.count;
}

// Assumes that the test which leads to the call holds.
static bool cut_empty_case(struct nest *nest, const struct flow *flow, const struct block *block) {
  for (LLVMBasicBlockRef at = block_of(block->call); (at = flow_dominator(flow, at)) &&
                                                     flow_loop_of(flow, at) == block->loop &&
                                                     at != flow_header(block->loop);) {
    LLVMValueRef branch = terminator_of(at);
    LLVMValueRef test = is_conditional_branch(branch) ? LLVMGetCondition(branch) : branch;
    if (opcode_of(test) != LLVMICmp || LLVMGetICmpPredicate(test) > LLVMIntNE ||
        !LLVMIsNull(operand(test, 1)))
      continue;
    bool holds = LLVMGetICmpPredicate(test) == LLVMIntNE;
    if (!flow_edge_dominates(flow, at, LLVMGetSuccessor(branch, !holds), block_of(block->call)))
      return false;
    build_before(nest->builder, branch);
    LLVMSetCurrentDebugLocation2(nest->builder, LLVMInstructionGetDebugLoc(block->call));
    traps_build_marker(nest->builder, holds ? test : LLVMBuildNot(nest->builder, test, ""),
                       HEAP_INDEX);
    LLVMSetCondition(branch, build_truth(nest->builder, holds));
    return true;
  }
  return false;
}

// Whether the way to the next iteration is the only way on from the call, but for cold paths.
static bool reaches_latch(const struct flow *flow, const struct block *block) {
  LLVMBasicBlockRef latch = flow_latch(block->loop), exiting = flow_exiting_block(block->loop);
  return latch && flow_dominates(flow, block_of(block->call), latch) &&
         (!flow_parent(block->loop) ||
          (exiting && !flow_dominates(flow, block_of(block->call), exiting)));
}

static bool is_surely_large(LLVMValueRef call) {
  return is_small_constant(operand(call, 0)) &&
         (uint64_t)constant_of(operand(call, 0)) > MOST_BYTES;
}

static LLVMValueRef build_size(LLVMBuilderRef ir, LLVMValueRef call, LLVMValueRef *fits) {
  LLVMValueRef size = operand(call, 0);
  *fits = build_compare(ir, LLVMIntULE, size, build_word(ir, MOST_BYTES));
  if (!ir_calls(call, "calloc"))
    return size;
  size = build_op(ir, LLVMMul, size, operand(call, 1));
  for (int i = 0; i < 2; i++)
    *fits = build_op(
        ir, LLVMAnd, *fits,
        build_compare(ir, LLVMIntULE, i ? size : operand(call, 1), build_word(ir, MOST_BYTES)));
  return size;
}

// C++ lets a program's own `new` be left out too.
static void trust(struct nest *nest, LLVMValueRef call) {
  if (*ir_callee_name(call) != '_')
    trust_add(nest, arena_print(nest->arena, "%s", ir_callee_name(call)));
}

// `restored` has the loops that set the stack back after each iteration.
static void move_to_stack(struct nest *nest, const struct block *block, struct map *restored) {
  LLVMBuilderRef ir = nest->builder;
  LLVMTypeRef byte = LLVMInt8TypeInContext(build_context(ir));
  build_before(ir, block->call);
  LLVMValueRef fits, size = build_size(ir, block->call, &fits), array;
  if (is_small_constant(size) && is_small_constant(fits) && constant_of(fits) &&
      constant_of(size) <= MOST_FIXED_BYTES) {
    array = build_variable(ir, LLVMArrayType2(byte, (uint64_t)constant_of(size)), "block");
    build_lifetime_start(ir, array);
  } else {
    nest->has_work_space = true;
    traps_build_marker(ir, fits, HEAP_INDEX);
    LLVMValueRef stack = map_get(restored, block->loop) ? NULL : build_stack_pointer(ir);
    array = LLVMBuildArrayAlloca(ir, byte, size, "block");
    map_put(nest->arena, restored, block->loop, array);
    build_before(ir, terminator_of(flow_latch(block->loop)));
    if (stack)
      build_intrinsic(ir, "llvm.stackrestore", VALUES(stack));
    build_before(ir, block->call);
  }
  LLVMSetAlignment(array, ALIGNMENT);
  if (ir_calls(block->call, "calloc"))
    LLVMBuildMemSet(ir, array, LLVMConstNull(byte), size, ALIGNMENT);
  trust(nest, block->call);
  EACH (call, block->frees) {
    trust(nest, call);
    LLVMInstructionEraseFromParent(call);
  }
  ir_replace(block->call, array);
}

bool allocations_move_to_stack(struct nest *nest) {
  value_list calls = {0};
  struct flow *flow = flow_analyse(nest->body);
  for (int i = 0; i < flow_block_count(flow); i++)
    EACH_INSTRUCTION (call, flow_block(flow, i))
      if (callees_allocates(call) && flow_loop_of(flow, block_of(call)))
        PUSH(nest->arena, calls, call);
  LIST(struct block) blocks = {0};
  bool is_cut = false;
  EACH (call, calls) {
    struct block block = {.call = call, .loop = flow_loop_of(flow, block_of(call))};
    if (calls.count > MOST_BLOCKS || is_surely_large(call) || !follow_address(nest, flow, &block))
      break;
    if (block.may_be_null)
      is_cut |= cut_empty_case(nest, flow, &block);
    else if (reaches_latch(flow, &block))
      PUSH(nest->arena, blocks, block);
  }
  // All at once, or one would stay and refuse the nest.
  struct map restored = {0}, frees = {0};
  bool can = blocks.count == calls.count && !flow_is_irreducible(flow);
  EACH (block, blocks)
    EACH (call, block.frees) {
      can &= !map_get(&frees, call);
      map_put(nest->arena, &frees, call, call);
    }
  EACH (block, blocks)
    if (can)
      move_to_stack(nest, &block, &restored);
  flow_free(flow);
  return is_cut || (can && calls.count);
}

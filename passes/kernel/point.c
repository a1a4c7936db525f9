// The outer loops are copied with the rest, but cut open: the header takes the point's counter and
// the latch leads to the exit. So code between them, such as the load of a row pointer, simply runs
// at each point, and the kernel's optimiser moves it out again.
#include "passes/kernel/point.h"

#include "passes/describe/accesses.h"
#include "passes/normalise/errors.h"
#include "passes/normalise/inline.h"
#include "passes/normalise/maths.h"
#include "passes/support/bridge.h"

static LLVMValueRef find_in_entry(struct copier *copier, LLVMValueRef value) {
  struct point_builder *builder = (struct point_builder *)copier;
  LLVMBasicBlockRef here = LLVMGetInsertBlock(copier->builder);
  bool is_private = nest_is_private(builder->nest, value);
  for (int i = 0; is_private && i < LLVMGetNumOperands(value); i++)
    copier_value(copier, operand(value, i));
  build_before(copier->builder,
               terminator_of(LLVMGetEntryBasicBlock(build_function(copier->builder))));
  LLVMValueRef copy = is_private ? copier_copy(copier, value) : builder->invariant(builder, value);
  LLVMPositionBuilderAtEnd(copier->builder, here);
  return copy;
}

void point_start(struct point_builder *builder, struct nest *nest, int loops) {
  builder->copier =
      (struct copier){.arena = nest->arena, .builder = nest->builder, .find = find_in_entry};
  builder->nest = nest;
  builder->loops = loops;
}

static LLVMValueRef find_term(void *context, LLVMValueRef value) {
  struct point_builder *builder = context;
  LLVMValueRef word = map_get(&builder->given_words, value);
  return word ? word : copier_value(&builder->copier, value);
}

LLVMValueRef point_form(struct point_builder *builder, const struct form *form) {
  return form_build(builder->copier.builder, form, find_term, builder);
}

LLVMValueRef point_address(struct point_builder *builder, const struct access *access) {
  if (!access->address)
    return copier_value(&builder->copier, address_word(ir_address(access->instruction)));
  return point_form(builder, access->address);
}

void point_copy_access(struct point_builder *builder, const struct access *access) {
  LLVMBuilderRef ir = builder->copier.builder;
  bool loads_pointer = LLVMGetTypeKind(access->type) == LLVMPointerTypeKind;
  LLVMValueRef stored =
      access->is_write ? copier_value(&builder->copier, operand(access->instruction, 0)) : NULL;
  LLVMValueRef copy =
      builder->access(builder, access, loads_pointer ? build_word_type(ir) : access->type, stored);
  if (!access->is_write)
    copier_set(&builder->copier, access->instruction,
               loads_pointer ? LLVMBuildIntToPtr(ir, copy, access->type, "") : copy);
}

// Whether anything in the nest could trap or hang after an assert that failed.
static bool needs_asserts_to_stop(const struct nest *nest) {
  bool risky = nest->private_pointers.count;
  EACH (loop, nest->loops)
    risky |= !loop->rectangular;
  EACH (access, nest->accesses)
    risky |= accesses_is_computed(access);
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (instruction, block)
      risky |= LLVMIsABinaryOperator(instruction) && !bridge_is_speculatable(instruction);
  return risky;
}

// A point goes on after a failure if it safely can, since a loop with one exit vectorises.
static void copy_assert(struct point_builder *builder, LLVMValueRef marker) {
  LLVMBuilderRef ir = builder->copier.builder;
  LLVMValueRef holds = copier_value(&builder->copier, operand(marker, 0));
  LLVMValueRef number = build_op_constant(ir, LLVMAdd, operand(marker, 1), 1);
  LLVMValueRef earlier = LLVMBuildLoad2(ir, LLVMTypeOf(number), builder->failure, "");
  LLVMValueRef first = LLVMBuildSelect(ir, LLVMBuildIsNull(ir, earlier, ""), number, earlier, "");
  LLVMBuildStore(ir, LLVMBuildSelect(ir, holds, earlier, first, ""), builder->failure);
  if (!builder->stopped)
    return;
  LLVMBasicBlockRef next = build_block(ir, "holds");
  LLVMBuildCondBr(ir, holds, next, builder->stopped);
  LLVMPositionBuilderAtEnd(ir, next);
}

static bool is_cut(const struct point_builder *builder, const struct loop *loop) {
  return loop && loop->depth < builder->loops;
}

static LLVMBasicBlockRef successor_of(const struct loop *loop, bool exit) {
  return LLVMGetSuccessor(terminator_of(loop->header), exit);
}

static void copy_terminator(struct point_builder *builder, const struct loop *loop,
                            LLVMValueRef branch) {
  struct copier *copier = &builder->copier;
  LLVMBasicBlockRef block = block_of(branch);
  if (is_cut(builder, loop) && block == loop->header && loop->depth < builder->nest->band) {
    LLVMBuildBr(copier->builder, copier_block(copier, successor_of(loop, false)));
  } else if (is_cut(builder, loop) && block == loop->latch) {
    LLVMBuildBr(copier->builder, copier_block(copier, successor_of(loop, true)));
  } else {
    LLVMValueRef copy = copier_copy(copier, branch);
    if (block == loop->latch && builder->annotate)
      builder->annotate(builder, loop, copy);
  }
}

static void copy_instruction(struct point_builder *builder, const struct loop *loop,
                             LLVMValueRef instruction) {
  const struct access *access = nest_access(builder->nest, instruction);
  if (access) {
    point_copy_access(builder, access);
  } else if (ir_calls(instruction, ERROR_MARKER)) {
    if (builder->errors)
      errors_build_marker(builder->nest, builder->errors,
                          copier_value(&builder->copier, operand(instruction, 0)));
  } else if (inline_is_marker(instruction)) {
    copy_assert(builder, instruction);
  } else if (LLVMIsATerminatorInst(instruction)) {
    copy_terminator(builder, loop, instruction);
  } else if (builder->on_cpu || !ir_calls(instruction, "llvm.lifetime")) {
    LLVMValueRef copy = copier_copy(&builder->copier, instruction);
    if (builder->annotate && maths_is_call(instruction))
      builder->annotate(builder, loop, copy);
  }
}

// What a phi in the header of a cut loop starts as.
static LLVMValueRef start_of(struct point_builder *builder, const struct loop *loop,
                             LLVMValueRef phi, const LLVMValueRef *counters) {
  if (phi == loop->counter)
    return counters[loop->depth];
  EACH (result, builder->nest->results)
    if (phi == result->phi)
      return result->identity;
  return copier_value(&builder->copier, ir_incoming(phi, loop->preheader));
}

// A header phi's value after the cut loop's one iteration.
static LLVMValueRef end_of(struct point_builder *builder, const struct loop *loop,
                           LLVMValueRef value) {
  bool is_phi = LLVMIsAPHINode(value) && block_of(value) == loop->header;
  return copier_value(&builder->copier, is_phi ? ir_incoming(value, loop->latch) : value);
}

static void copy_incoming(struct point_builder *builder, LLVMValueRef phi) {
  struct copier *copier = &builder->copier;
  LLVMValueRef copy = copier_value(copier, phi);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    const struct loop *loop = nest_loop_of(builder->nest, from);
    bool leaves =
        is_cut(builder, loop) && from == loop->header && block_of(phi) == successor_of(loop, true);
    if (leaves)
      ir_add_incoming(copy, end_of(builder, loop, operand(phi, i)),
                      map_get(&builder->ends, loop->latch));
    if (!leaves || loop->depth >= builder->nest->band)
      ir_add_incoming(copy, copier_value(copier, operand(phi, i)), map_get(&builder->ends, from));
  }
}

// A point that stopped gives the identity, but for its failure.
static void join_stopped(struct point_builder *builder, struct partial *state) {
  LLVMBuilderRef ir = builder->copier.builder;
  LLVMBasicBlockRef finished = LLVMGetInsertBlock(ir), join = build_block(ir, "joined");
  LLVMBuildBr(ir, join);
  LLVMPositionBuilderAtEnd(ir, builder->stopped);
  build_fall_into(ir, join);
  struct partial *identity = result_state_identity(builder->nest);
  for (int i = 0; i < 2 * builder->nest->results.count; i++) {
    LLVMValueRef *member = result_state_member(state, i);
    if (!*member)
      continue;
    LLVMValueRef phi = LLVMBuildPhi(ir, LLVMTypeOf(*member), "");
    ir_add_incoming(phi, *member, finished);
    ir_add_incoming(phi, *result_state_member(identity, i), builder->stopped);
    *member = phi;
  }
}

static struct partial *final_state(struct point_builder *builder) {
  const struct nest *nest = builder->nest;
  struct partial *state = result_state_new(nest);
  EACH (result, nest->results) {
    struct partial *partial = &state[result_at];
    if (result->phi)
      partial->value = end_of(builder, nest_root(nest), result->phi);
    if (result->flags_phi)
      partial->flags = end_of(builder, nest_root(nest), result->flags_phi);
    else if (result->flags_word != STENCIL_NONE)
      partial->flags = build_int(nest->builder, FLAG_UPDATED);
  }
  if (builder->stopped)
    join_stopped(builder, state);
  EACH (result, nest->results)
    if (result->kind == RESULT_FAILURE)
      state[result_at].value = LLVMBuildLoad2(nest->builder, result->type, builder->failure, "");
  return state;
}

struct partial *point_build(struct point_builder *builder, const LLVMValueRef *counters) {
  struct nest *nest = builder->nest;
  struct copier *copier = &builder->copier;
  EACH (result, nest->results)
    if (result->kind == RESULT_FAILURE) {
      builder->failure = build_variable(nest->builder, result->type, "failure");
      builder->stopped = needs_asserts_to_stop(nest) ? build_block(nest->builder, "stopped") : NULL;
      LLVMBuildStore(nest->builder, result->identity, builder->failure);
    }

  block_list blocks = {0};
  for (int i = 0; i < flow_block_count(nest->flow); i++)
    if (nest_loop_of(nest, flow_block(nest->flow, i))) {
      PUSH(nest->arena, blocks, flow_block(nest->flow, i));
      copier_add_block(copier, flow_block(nest->flow, i));
    }
  LLVMBasicBlockRef after = copier_add_block(copier, successor_of(nest_root(nest), true));
  LLVMBuildBr(nest->builder, copier_block(copier, nest_root(nest)->header));

  value_list phis = {0};
  EACH (block, blocks) {
    const struct loop *loop = nest_loop_of(nest, block);
    LLVMPositionBuilderAtEnd(nest->builder, copier_block(copier, block));
    EACH_INSTRUCTION (instruction, block) {
      if (!map_get(&nest->needed, instruction))
        continue;
      if (map_get(&builder->given, instruction)) {
        copier_set(copier, instruction, map_get(&builder->given, instruction));
        continue;
      }
      if (LLVMIsAPHINode(instruction) && is_cut(builder, loop) && block == loop->header) {
        copier_set(copier, instruction, start_of(builder, loop, instruction, counters));
        continue;
      }
      if (LLVMIsAPHINode(instruction))
        PUSH(nest->arena, phis, instruction);
      copy_instruction(builder, loop, instruction);
    }
    map_put(nest->arena, &builder->ends, block, LLVMGetInsertBlock(nest->builder));
  }
  LLVMPositionBuilderAtEnd(nest->builder, after);
  EACH (phi, phis)
    copy_incoming(builder, phi);
  builder->given = builder->given_words = (struct map){0};
  return final_state(builder);
}

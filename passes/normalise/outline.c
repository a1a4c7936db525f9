// CodeExtractor would move the loop out of the host, but the original must stay there, unchanged,
// as the fallback; and a loop may yet be refused. So the body is a copy.
#include "passes/normalise/outline.h"

#include "passes/normalise/cold_paths.h"
#include "passes/normalise/inline.h"
#include "passes/normalise/traps.h"
#include "passes/normalise/unwinding.h"
#include "passes/support/bridge.h"
#include "passes/support/copier.h"

enum { PULL_DEPTH = 6 };

struct outliner {
  struct copier copier; // first, for its callback
  struct nest *nest;
  block_list blocks;
  block_list exits;     // of the host, at which the loop is left
  struct map inside;    // the blocks
  struct map ordinary;  // the blocks of the host that need no exception, once asked for
  struct map sorted;    // the values from outside that are in one of the lists below
  value_list pulled;    // computed again in the entry block, operands first
  value_list variables; // allocas that live within the loop
};

static bool is_inside(const struct outliner *outliner, LLVMValueRef value) {
  return LLVMIsAInstruction(value) && map_get(&outliner->inside, block_of(value));
}

static void add_block(struct outliner *outliner, LLVMBasicBlockRef block) {
  if (!map_get(&outliner->inside, block))
    PUSH(outliner->nest->arena, outliner->blocks, block);
  map_put(outliner->nest->arena, &outliner->inside, block, block);
}

// Such as the block that reports a failed assert. It is copied with the loop. Where several loops
// share a trap, each goes there through empty blocks of its own.
static bool is_dead_end(LLVMBasicBlockRef block) {
  enum { MOST_STEPS = 16 };
  for (int step = 0; step < MOST_STEPS; step++) {
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    if (opcode_of(first) != LLVMBr || LLVMIsConditional(first))
      break;
    block = LLVMGetSuccessor(first, 0);
  }
  return opcode_of(terminator_of(block)) == LLVMUnreachable &&
         (LLVMGetFirstInstruction(block) == terminator_of(block) || inline_find_failure(block) ||
          traps_is_report(block));
}

// Where the loop goes when it has run to its end, or null.
static LLVMBasicBlockRef find_ordinary_exit(const struct outliner *outliner,
                                            struct flow_loop *loop) {
  LLVMBasicBlockRef test = cold_paths_find_test(loop);
  EACH (exit, outliner->exits)
    for (unsigned side = 0; test && side < 2; side++)
      if (exit == LLVMGetSuccessor(terminator_of(test), side))
        return exit;
  EACH (exit, outliner->exits)
    if (!LLVMIsALandingPadInst(ir_after_phis(LLVMGetFirstInstruction(exit))))
      return exit;
  return NULL;
}

static bool find_blocks(struct outliner *outliner, const struct flow *flow,
                        struct flow_loop *loop) {
  struct nest *nest = outliner->nest;
  for (int i = 0; i < flow_block_count(flow); i++)
    if (flow_contains(loop, flow_block(flow, i)))
      add_block(outliner, flow_block(flow, i));
  EACH (block, outliner->blocks) {
    LLVMValueRef branch = terminator_of(block);
    if (opcode_of(branch) != LLVMBr && opcode_of(branch) != LLVMSwitch &&
        opcode_of(branch) != LLVMInvoke && opcode_of(branch) != LLVMUnreachable)
      return refuse(nest, "control-flow", branch, "it has a computed goto or an asm goto");
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
      LLVMBasicBlockRef next = LLVMGetSuccessor(branch, i);
      if (!flow_contains(loop, next) && is_dead_end(next))
        add_block(outliner, next);
      else if (!flow_contains(loop, next))
        PUSH(nest->arena, outliner->exits, next);
    }
  }
  nest->host_preheader = flow_preheader(loop);
  nest->host_exit = find_ordinary_exit(outliner, loop);
  return (nest->host_preheader && nest->host_exit) ||
         refuse(nest, "uncounted", NULL, "it has no test that ends it");
}

// Whether all that is done with a pointer, lifetime markers apart, is done within the loop.
static bool is_used_only_inside(const struct outliner *outliner, LLVMValueRef pointer) {
  EACH_USER (user, pointer) {
    if (ir_calls(user, "llvm.lifetime"))
      continue;
    if (opcode_of(user) == LLVMGetElementPtr ? !is_used_only_inside(outliner, user)
                                             : !is_inside(outliner, user))
      return false;
    if ((opcode_of(user) == LLVMStore && operand(user, 0) == pointer) || LLVMIsAPHINode(user))
      return false;
  }
  return true;
}

// Whether only an exception leads there, as to the destructors of an iteration's variables.
static bool is_for_unwinding(struct outliner *outliner, LLVMBasicBlockRef wanted) {
  block_list blocks = {0};
  if (!outliner->ordinary.count)
    PUSH(outliner->nest->arena, blocks, LLVMGetEntryBasicBlock(outliner->nest->host));
  EACH (block, blocks) {
    if (map_get(&outliner->ordinary, block))
      continue;
    map_put(outliner->nest->arena, &outliner->ordinary, block, block);
    LLVMValueRef branch = terminator_of(block);
    for (unsigned i = 0; i < (opcode_of(branch) == LLVMInvoke ? 1 : LLVMGetNumSuccessors(branch));
         i++)
      PUSH(outliner->nest->arena, blocks, LLVMGetSuccessor(branch, i));
  }
  return !map_get(&outliner->ordinary, wanted);
}

static bool begins_life_inside(struct outliner *outliner, LLVMValueRef variable) {
  bool found = false;
  EACH_USER (user, variable) {
    if (!is_inside(outliner, user) && !ir_calls(user, "llvm.lifetime.end") &&
        !is_for_unwinding(outliner, block_of(user)))
      return false;
    found |= is_inside(outliner, user) && ir_calls(user, "llvm.lifetime.start");
  }
  return found;
}

// `n - 1` or `nx * ny` from before the loop tells more as arithmetic than as an opaque input.
static bool is_worth_pulling(LLVMValueRef value) {
  switch (opcode_of(value)) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
  case LLVMSExt:
  case LLVMZExt:
  case LLVMGetElementPtr:
    return true;
  default:
    return false;
  }
}

// The address in a clause is loaded again, so that it can be compared with those in the loop.
static void use_value(struct outliner *outliner, LLVMValueRef value, int depth, bool in_clause) {
  struct nest *nest = outliner->nest;
  if ((!LLVMIsAInstruction(value) && !LLVMIsAArgument(value)) || is_inside(outliner, value) ||
      map_get(&outliner->sorted, value))
    return;
  map_put(nest->arena, &outliner->sorted, value, value);
  bool is_load = opcode_of(value) == LLVMLoad && !LLVMGetVolatile(value) &&
                 LLVMGetOrdering(value) == LLVMAtomicOrderingNotAtomic;
  bool reloads = in_clause && (is_load || ir_calls(value, "llvm.threadlocal.address"));
  if (depth < PULL_DEPTH && (is_worth_pulling(value) || reloads)) {
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
      use_value(outliner, operand(value, i), depth + 1, in_clause);
    PUSH(nest->arena, outliner->pulled, value);
    return;
  }
  struct input input = {.value = value};
  if (opcode_of(value) == LLVMAlloca) {
    if (is_small_constant(operand(value, 0))) {
      if (begins_life_inside(outliner, value)) {
        PUSH(nest->arena, outliner->variables, value);
        return;
      }
      input.object_size = constant_of(operand(value, 0)) *
                          (int64_t)LLVMABISizeOfType(LLVMGetModuleDataLayout(nest->module),
                                                     LLVMGetAllocatedType(value));
    }
    input.dead_after = is_used_only_inside(outliner, value);
  }
  PUSH(nest->arena, nest->inputs, input);
}

// The value that a phi of the host's exit gets from the loop.
static LLVMValueRef value_from(const struct outliner *outliner, LLVMValueRef phi, unsigned i) {
  return map_get(&outliner->inside, LLVMGetIncomingBlock(phi, i)) ? LLVMGetIncomingValue(phi, i)
                                                                  : NULL;
}

static void find_values(struct outliner *outliner) {
  struct nest *nest = outliner->nest;
  EACH (block, outliner->blocks)
    EACH_INSTRUCTION (instruction, block)
      for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        use_value(outliner, operand(instruction, i), 0, false);
  EACH_PHI (phi, nest->host_exit) {
    PUSH(nest->arena, nest->outputs, phi);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
      if (value_from(outliner, phi, i))
        use_value(outliner, value_from(outliner, phi, i), 0, false);
  }
  EACH (value, nest->clauses->reductions)
    use_value(outliner, value, 0, true);
}

static void start_body(struct outliner *outliner) {
  struct nest *nest = outliner->nest;
  LLVMContextRef context = LLVMGetModuleContext(nest->module);
  LLVMTypeRef *types = NEW_ARRAY(nest->arena, LLVMTypeRef, nest->inputs.count);
  EACH (input, nest->inputs)
    types[input_at] = LLVMTypeOf(input.value);
  nest->body = LLVMAddFunction(
      nest->module, arena_print(nest->arena, "%s.nest", nest->host_name),
      LLVMFunctionType(LLVMVoidTypeInContext(context), types, nest->inputs.count, false));
  // A loop that would run for ever is not worth keeping exact, and this lets its trips be counted.
  ir_add_attribute(nest->body, "mustprogress", 0);
  ir_add_attribute(nest->body, "willreturn", 0);
  EACH (input, nest->inputs) {
    LLVMValueRef parameter = LLVMGetParam(nest->body, input_at);
    LLVMSetValueName2(parameter, ir_name(input.value), strlen(ir_name(input.value)));
    copier_set(&outliner->copier, input.value, parameter);
  }
  LLVMPositionBuilderAtEnd(nest->builder,
                           LLVMAppendBasicBlockInContext(context, nest->body, "entry"));
  LLVMSetCurrentDebugLocation2(nest->builder, NULL);
  EACH (variable, outliner->variables)
    copier_copy(&outliner->copier, variable);
  EACH (value, outliner->pulled)
    copier_copy(&outliner->copier, value);
  const value_list *items = &nest->clauses->reductions;
  for (int i = 0; i < items->count; i += 3)
    build_call(nest->builder, CLAUSE_MARKER, NULL,
               VALUES(copier_value(&outliner->copier, items->items[i + 1]), items->items[i],
                      copier_value(&outliner->copier, items->items[i + 2])));
}

static void copy_incoming(struct outliner *outliner, LLVMValueRef phi, LLVMBasicBlockRef entry) {
  LLVMValueRef copy = copier_value(&outliner->copier, phi);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    bool enters = entry && from == outliner->nest->host_preheader;
    if (enters || map_get(&outliner->inside, from))
      ir_add_incoming(copy, copier_value(&outliner->copier, LLVMGetIncomingValue(phi, i)),
                      enters ? entry : copier_block(&outliner->copier, from));
  }
}

bool outline(struct nest *nest, const struct flow *host_flow, struct flow_loop *loop) {
  struct outliner outliner = {.copier = {.arena = nest->arena,
                                         .builder = nest->builder,
                                         .find = copier_keep,
                                         .keeps_metadata = 1},
                              .nest = nest};
  struct copier *copier = &outliner.copier;
  if (ir_has_attribute(nest->host, "sanitize_memory"))
    return refuse(nest, "sanitizer", NULL,
                  "MemorySanitizer would take all that a kernel writes for uninitialised; build "
                  "without the plugin to use it");
  if (!find_blocks(&outliner, host_flow, loop))
    return false;
  find_values(&outliner);
  start_body(&outliner);

  LLVMBasicBlockRef entry = LLVMGetInsertBlock(nest->builder);
  EACH (block, outliner.blocks)
    copier_add_block(copier, block);
  LLVMBasicBlockRef exit = copier_add_block(copier, nest->host_exit);
  LLVMBuildBr(nest->builder, copier_block(copier, flow_header(loop)));
  EACH (other, outliner.exits)
    if (!copier_block(copier, other)) {
      LLVMPositionBuilderAtEnd(nest->builder, copier_add_block(copier, other));
      cold_paths_build_exit(nest, other);
    }
  EACH (block, outliner.blocks) {
    LLVMPositionBuilderAtEnd(nest->builder, copier_block(copier, block));
    EACH_INSTRUCTION (instruction, block)
      // The life of a variable outside may end on the way out, which is the host's business.
      if (!ir_calls(instruction, "llvm.lifetime") ||
          LLVMIsAAllocaInst(copier_value(copier, lifetime_variable(instruction))))
        copier_copy(copier, instruction);
  }
  EACH (block, outliner.blocks)
    EACH_PHI (phi, block)
      copy_incoming(&outliner, phi, entry);

  LLVMPositionBuilderAtEnd(nest->builder, exit);
  EACH (phi, nest->outputs) {
    copier_copy(copier, phi);
    copy_incoming(&outliner, phi, NULL);
  }
  EACH (phi, nest->outputs)
    build_call(nest->builder, OUTPUT_MARKER, NULL,
               VALUES(build_int(nest->builder, phi_at), copier_value(copier, phi)));
  LLVMBuildRetVoid(nest->builder);
  unwinding_ignore(nest->arena, nest->body);
  return true;
}

// Until a point takes such a path, the original loop does just what the body does without them. So
// if no test fails in that body, none fails in the original.
#include "passes/normalise/cold_paths.h"

#include "passes/normalise/inline.h"
#include "passes/normalise/traps.h"
#include "passes/support/branches.h"
#include "passes/support/bridge.h"
#include "passes/support/names.h"
#include "targets/ir/maths_table.h"

// On a marker: the name of the function that its path calls.
#define CALLEE_NOTE "stencil.callee"

// Why a block is cold.
struct cause {
  enum cold_kind kind;
  const char *callee; // empty if it has no name, and null if there is no call
  LLVMMetadataRef location;
};

static bool comes_from_phi(struct flow_loop *loop, LLVMValueRef value, int depth) {
  enum { DEEPEST = 6 };
  if (!LLVMIsAInstruction(value) || !flow_contains(loop, block_of(value)) ||
      bridge_touches_memory(value) || depth == DEEPEST)
    return false;
  bool found = LLVMIsAPHINode(value) && block_of(value) == flow_header(loop);
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    found = found || comes_from_phi(loop, operand(value, i), depth + 1);
  return found;
}

static bool leaves(struct flow_loop *loop, LLVMBasicBlockRef block) {
  LLVMValueRef branch = block ? terminator_of(block) : NULL;
  return branch && is_conditional_branch(branch) &&
         flow_contains(loop, LLVMGetSuccessor(branch, 0)) !=
             flow_contains(loop, LLVMGetSuccessor(branch, 1));
}

LLVMBasicBlockRef cold_paths_find_test(struct flow_loop *loop) {
  LLVMBasicBlockRef candidates[] = {flow_header(loop), flow_latch(loop)};
  for (int i = 0; i < 2; i++)
    if (leaves(loop, candidates[i]) &&
        comes_from_phi(loop, LLVMGetCondition(terminator_of(candidates[i])), 0))
      return candidates[i];
  return leaves(loop, candidates[0]) ? candidates[0] : NULL;
}

static bool prints(LLVMValueRef call) {
  const char *name = ir_callee_name(call);
  return LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(call)) ||
         is_listed(" puts fputs putchar putc fputc fwrite perror fflush ", name, strlen(name)) ||
         strstr(name, "basic_ostream") || strstr(name, "_ZNSo") == name;
}

static struct cause cause_of_call(LLVMValueRef call, bool is_last) {
  return (struct cause){is_last        ? COLD_ENDS
                        : prints(call) ? COLD_PRINTS
                                       : COLD_CALLS,
                        ir_callee_name(call), LLVMInstructionGetDebugLoc(call)};
}

static void note_cause(LLVMValueRef instruction, struct cause cause) {
  ir_set_tag(instruction, COLD_TAG, cause.kind);
  LLVMInstructionSetDebugLoc(instruction, cause.location);
  if (!cause.callee)
    return;
  LLVMMetadataRef name =
      LLVMMDStringInContext2(context_of(instruction), cause.callee, strlen(cause.callee));
  ir_set_node(instruction, CALLEE_NOTE, &name, 1);
}

static struct cause noted_cause(const struct nest *nest, LLVMValueRef instruction) {
  LLVMValueRef note = ir_metadata(instruction, CALLEE_NOTE);
  unsigned length = 0;
  const char *name = note ? LLVMGetMDString(operand(note, 0), &length) : NULL;
  int kind = ir_tag(instruction, COLD_TAG);
  return (struct cause){kind < 0 ? COLD_JUMPS : kind,
                        name ? arena_print(nest->arena, "%.*s", (int)length, name) : NULL,
                        LLVMInstructionGetDebugLoc(instruction)};
}

// The call that keeps a path of the host from going on, or null.
static LLVMValueRef find_last_call(LLVMBasicBlockRef block) {
  enum { MOST_STEPS = 16 };
  LLVMValueRef last = NULL;
  for (int step = 0; step < MOST_STEPS; step++) {
    EACH_INSTRUCTION (instruction, block)
      if (ir_callee(instruction) && !ir_calls(instruction, "llvm.lifetime"))
        last = instruction;
    LLVMValueRef end = terminator_of(block);
    if (opcode_of(end) == LLVMUnreachable)
      return last;
    if (opcode_of(end) != LLVMInvoke && LLVMGetNumSuccessors(end) != 1)
      break;
    block = LLVMGetSuccessor(end, 0);
  }
  return NULL;
}

#define EXIT_MARKER MARKER_PREFIX ".exit"

void cold_paths_build_exit(struct nest *nest, LLVMBasicBlockRef exit) {
  LLVMValueRef call = find_last_call(exit);
  LLVMValueRef marker = build_call(nest->builder, EXIT_MARKER, NULL, 0, NULL);
  bridge_set_marker(ir_callee(marker));
  ir_add_attribute(marker, "nomerge", 0);
  note_cause(marker, call ? cause_of_call(call, true) : (struct cause){.kind = COLD_JUMPS});
  LLVMBuildUnreachable(nest->builder);
}

// Whether the loop goes on with what a call returns. Then it is a way to compute, and no report.
static bool gives_value(struct arena *arena, LLVMValueRef call) {
  value_list values = {0};
  struct map seen = {0};
  PUSH(arena, values, call);
  EACH (value, values)
    EACH_USER (user, value) {
      if (LLVMIsAPHINode(user) || (opcode_of(user) == LLVMStore && operand(user, 0) == value))
        return true;
      if (!map_get(&seen, user) && !bridge_touches_memory(user))
        PUSH(arena, values, user);
      map_put(arena, &seen, user, user);
    }
  return false;
}

// A function of this file may hold nests, and the others have refusals of their own.
static bool may_be_report(struct nest *nest, LLVMValueRef call) {
  LLVMValueRef callee = ir_callee(call);
  return !LLVMIsAIntrinsicInst(call) && !LLVMIsAInlineAsm(LLVMGetCalledValue(call)) &&
         strstr(ir_callee_name(call), "__stencil") != ir_callee_name(call) &&
         (!callee || LLVMIsDeclaration(callee) || bridge_is_interposable(callee) || prints(call)) &&
         (prints(call) || !gives_value(nest->arena, call));
}

// Null unless the block's own calls make it cold.
static struct cause *find_cause(struct nest *nest, LLVMBasicBlockRef block) {
  bool is_last = opcode_of(terminator_of(block)) == LLVMUnreachable;
  struct cause *cause = NULL;
  EACH_INSTRUCTION (call, block) {
    bool is_exit = ir_calls(call, EXIT_MARKER);
    if (!is_exit && (opcode_of(call) != LLVMCall || inline_is_harmless_call(call) ||
                     !(is_last || may_be_report(nest, call))))
      continue;
    struct cause own = is_exit ? noted_cause(nest, call) : cause_of_call(call, is_last);
    if (!cause || own.kind >= cause->kind)
      *(cause = NEW(nest->arena, struct cause)) = own;
  }
  return cause;
}

// Null if the second is.
static struct cause *milder(struct cause *first, struct cause *second) {
  return first && second && first->kind < second->kind ? first : second;
}

// Null unless each way out of the loop is cold.
static struct cause *cause_after(const struct flow *flow, const struct map *causes,
                                 struct flow_loop *loop) {
  struct cause *mildest = NULL;
  for (int i = 0; i < flow_block_count(flow); i++) {
    LLVMValueRef branch = terminator_of(flow_block(flow, i));
    for (unsigned k = 0; flow_contains(loop, block_of(branch)) && k < LLVMGetNumSuccessors(branch);
         k++)
      if (!flow_contains(loop, LLVMGetSuccessor(branch, k)) &&
          !(mildest = milder(mildest, map_get(causes, LLVMGetSuccessor(branch, k)))))
        return NULL;
  }
  return mildest;
}

// Null unless each way on is cold, but for the ways out of the block's loop.
static struct cause *inherit_cause(const struct flow *flow, const struct map *causes,
                                   LLVMBasicBlockRef block) {
  struct flow_loop *loop = flow_loop_of(flow, block);
  struct cause *cause = NULL;
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator_of(block)); i++) {
    LLVMBasicBlockRef next = LLVMGetSuccessor(terminator_of(block), i);
    if (loop && !flow_contains(loop, next))
      continue;
    if (!(cause = milder(cause, map_get(causes, next))))
      return loop && block == flow_header(loop) ? cause_after(flow, causes, loop) : NULL;
  }
  return cause;
}

static bool only_lists(LLVMValueRef branch, LLVMBasicBlockRef target, struct cause cause) {
  if (cause.kind != COLD_PRINTS || LLVMGetNumSuccessors(terminator_of(target)) != 1 ||
      !is_listed(" printf __printf_chk puts putchar ", cause.callee, strlen(cause.callee)))
    return false;
  EACH_INSTRUCTION (instruction, target)
    if (opcode_of(instruction) == LLVMStore)
      return false;
  LLVMBasicBlockRef join = LLVMGetSuccessor(terminator_of(target), 0);
  EACH_PHI (phi, join)
    if (join != LLVMGetSuccessor(branch, LLVMGetSuccessor(branch, 0) == target) ||
        ir_incoming(phi, target) != ir_incoming(phi, block_of(branch)))
      return false;
  return true;
}

static void cut(struct nest *nest, LLVMValueRef branch, LLVMBasicBlockRef target,
                struct cause cause) {
  LLVMBuilderRef ir = nest->builder;
  build_before(ir, branch);
  LLVMValueRef holds =
      LLVMBuildNot(ir, branches_build_taken(ir, branch, target, ir_same_value, NULL), "");
  LLVMValueRef marker = traps_build_marker(ir, holds, COLD_INDEX);
  ir_add_attribute(marker, "nomerge", 0);
  cause.location = location_in_nest(
      nest, location_line(cause.location) ? cause.location : LLVMInstructionGetDebugLoc(branch));
  cause.kind = only_lists(branch, target, cause) ? COLD_LISTS : cause.kind;
  note_cause(marker, cause);
  bridge_remove_edges(branch, target);
}

// A path that was cut off may read what an earlier launch would have left in a variable.
static void keep_variables_of_paths(struct nest *nest) {
  struct flow *flow = flow_analyse(nest->body);
  struct map reached = {0};
  for (int i = 0; i < flow_block_count(flow); i++)
    map_put(nest->arena, &reached, flow_block(flow, i), flow);
  flow_free(flow);
  EACH (input, nest->inputs) {
    value_list pointers = {0};
    if (input.dead_after)
      PUSH(nest->arena, pointers, LLVMGetParam(nest->body, input_at));
    EACH (pointer, pointers)
      EACH_USER (user, pointer) {
        if (!map_get(&reached, block_of(user)) ||
            !(is_offset(user) || (is_access(user) && ir_address(user) == pointer) ||
              LLVMIsAIntrinsicInst(user)))
          nest->inputs.items[input_at].dead_after = false;
        else if (is_offset(user))
          PUSH(nest->arena, pointers, user);
      }
  }
}

void cold_paths_cut_calls(struct nest *nest) {
  struct flow *flow = flow_analyse(nest->body);
  struct map causes = {0};
  for (int i = flow_block_count(flow) - 1; i >= 0; i--) {
    LLVMBasicBlockRef block = flow_block(flow, i);
    struct cause *own = find_cause(nest, block), *later = inherit_cause(flow, &causes, block);
    map_put(nest->arena, &causes, block, !own || (later && later->kind > own->kind) ? later : own);
  }
  for (int i = 0; i < flow_block_count(flow) && !map_get(&causes, flow_block(flow, 0)); i++) {
    LLVMValueRef branch = terminator_of(flow_block(flow, i));
    for (unsigned k = 0; !map_get(&causes, block_of(branch)) && k < LLVMGetNumSuccessors(branch);
         k++) {
      const struct cause *cause = map_get(&causes, LLVMGetSuccessor(branch, k));
      if (cause)
        cut(nest, branch, LLVMGetSuccessor(branch, k), *cause);
    }
  }
  flow_free(flow);
  if (cold_paths_are_in(nest))
    keep_variables_of_paths(nest);
}

bool cold_paths_cut_breaks(struct nest *nest) {
  struct flow *flow = flow_analyse(nest->body);
  struct flow_loop *root = flow_root(flow);
  LLVMBasicBlockRef test = root ? cold_paths_find_test(root) : NULL;
  bool changed = false;
  for (int i = 0; test && i < flow_block_count(flow); i++) {
    LLVMBasicBlockRef block = flow_block(flow, i);
    LLVMValueRef branch = terminator_of(block);
    for (unsigned k = 0;
         block != test && flow_contains(root, block) && k < LLVMGetNumSuccessors(branch); k++)
      if (!flow_contains(root, LLVMGetSuccessor(branch, k))) {
        cut(nest, branch, LLVMGetSuccessor(branch, k), (struct cause){.kind = COLD_JUMPS});
        changed = true;
      }
  }
  flow_free(flow);
  if (changed)
    keep_variables_of_paths(nest);
  return changed;
}

bool cold_paths_is_marker(LLVMValueRef instruction) {
  return ir_calls(instruction, ASSERT_MARKER) && constant_of(operand(instruction, 1)) == COLD_INDEX;
}

bool cold_paths_are_in(const struct nest *nest) {
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (instruction, block)
      if (cold_paths_is_marker(instruction))
        return true;
  return false;
}

const char *cold_paths_callee(const struct nest *nest, LLVMValueRef marker) {
  return noted_cause(nest, marker).callee;
}

bool cold_paths_refuse(struct nest *nest, LLVMValueRef marker) {
  struct cause cause = noted_cause(nest, marker);
  if (!cause.callee)
    return refuse(nest, "early-exit", NULL, EARLY_EXIT);
  return refuse(nest, "call", marker,
                "it calls %s, which may have side effects; set a flag instead, and make the call "
                "after the loop",
                *cause.callee
                    ? arena_print(nest->arena, "'%s'", names_demangle(nest->arena, cause.callee))
                    : "through a pointer");
}

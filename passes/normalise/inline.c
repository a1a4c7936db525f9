#include "passes/normalise/inline.h"

#include "passes/normalise/errors.h"
#include "passes/normalise/maths.h"
#include "passes/normalise/traps.h"
#include "passes/normalise/trust.h"
#include "passes/normalise/unwinding.h"
#include "passes/support/branches.h"
#include "passes/support/bridge.h"
#include "passes/support/call_graph.h"
#include "passes/support/callees.h"
#include "passes/support/counters.h"
#include "passes/support/marker.h"
#include "passes/support/names.h"

#define SIGNALLING_TEST "llvm.experimental.constrained.fcmps"

enum { MAX_INSTRUCTIONS = 60000, MAX_COPY_ELEMENTS = 32 };

bool inline_is_marker(LLVMValueRef instruction) {
  return ir_calls(instruction, MARKER_PREFIX);
}

// The wrappers of _FORTIFY_SOURCE name no processor.
static bool has_same_target(LLVMValueRef callee, LLVMValueRef host) {
  const char *features = ir_string_attribute(callee, "target-features");
  return !*ir_string_attribute(callee, "instrument-function-entry") &&
         (strcmp(features, ir_string_attribute(host, "target-features")) == 0 ||
          (!*features && ir_has_attribute(callee, "alwaysinline")));
}

bool inline_is_possible(LLVMValueRef call, LLVMValueRef host) {
  LLVMValueRef callee = ir_callee(call);
  return callee && !LLVMIsDeclaration(callee) && !bridge_is_interposable(callee) &&
         LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(callee) &&
         has_same_target(callee, host);
}

static void use_copy_intrinsic(struct nest *nest, LLVMValueRef call) {
  LLVMBuilderRef builder = nest->builder;
  LLVMValueRef to = operand(call, 0), from = operand(call, 1), size = operand(call, 2);
  build_before(builder, call);
  if (strstr(ir_callee_name(call), "_chk"))
    traps_build(nest, build_compare(builder, LLVMIntULE, size, operand(call, 3)));
  if (!is_pointer(from))
    LLVMBuildMemSet(builder, to,
                    LLVMBuildTrunc(builder, from, LLVMInt8TypeInContext(context_of(call)), ""),
                    size, 1);
  else
    (strstr(ir_callee_name(call), "move") ? LLVMBuildMemMove : LLVMBuildMemCpy)(builder, to, 1,
                                                                                from, 1, size);
  ir_replace(call, to);
}

static bool is_plain_call(LLVMValueRef call) {
  return opcode_of(call) == LLVMCall;
}

static struct call_walk walk_calls(struct nest *nest) {
  struct call_walk walk = {.arena = nest->arena, .follows = is_plain_call};
  call_graph_walk(&walk, nest->body);
  return walk;
}

static bool refuse_recursion(struct nest *nest, LLVMValueRef call, LLVMValueRef callee) {
  return refuse(nest, "call", call, "it calls '%s', which cannot be inlined: it is recursive",
                names_demangle(nest->arena, ir_name(callee)));
}

struct inliner {
  struct nest *nest;
  struct map recursive;
  value_list calls;     // those that are to be inlined
  LLVMValueRef put_off; // a recursive function that an inlined one calls, or null
  int size;
};

static void add_call(void *context, LLVMValueRef call) {
  struct inliner *inliner = context;
  if (is_plain_call(call) && inline_is_possible(call, inliner->nest->host))
    PUSH(inliner->nest->arena, inliner->calls, call);
}

// A cycle of calls is followed once round. If constants end it, simplifying the body shows that.
static void add_inner_call(void *context, LLVMValueRef call) {
  struct inliner *inliner = context;
  if (ir_callee(call) && map_get(&inliner->recursive, ir_callee(call)))
    inliner->put_off = ir_callee(call);
  else
    add_call(inliner, call);
}

static bool inline_calls(struct nest *nest, bool *changed) {
  value_list instructions = ir_instructions(nest->arena, nest->body);
  struct inliner inliner = {
      .nest = nest, .recursive = walk_calls(nest).recursive, .size = instructions.count};
  EACH (instruction, instructions)
    add_call(&inliner, instruction);
  EACH (call, inliner.calls) {
    LLVMValueRef callee = ir_callee(call);
    if (!bridge_is_inlinable(callee))
      continue;
    inliner.size += ir_count_instructions(callee);
    if (inliner.size > MAX_INSTRUCTIONS)
      break;
    *changed |= bridge_inline(call, add_inner_call, &inliner);
  }
  if (inliner.size <= MAX_INSTRUCTIONS)
    return true;
  return inliner.put_off
             ? refuse_recursion(nest, NULL, inliner.put_off)
             : refuse(nest, "too-large", NULL,
                      "with the functions that it calls, it has more than %d instructions; "
                      "split it",
                      MAX_INSTRUCTIONS);
}

// Returns whether it changed the body.
static bool resolve(struct nest *nest, LLVMValueRef call) {
  nest->assumes_rounding |=
      LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex,
                                   LLVMGetEnumAttributeKindForName("strictfp", 8)) != NULL;
  if (callees_is_hint(call)) {
    LLVMInstructionEraseFromParent(call);
  } else if (ir_calls(call, "llvm.expect")) {
    ir_replace(call, operand(call, 0));
  } else if (ir_calls(call, MARKER_BEGIN)) {
    if (region_has_clauses(call))
      return false;
    ir_replace(call, LLVMConstNull(LLVMTypeOf(call)));
  } else if (bridge_only_rounds(call)) {
    if (ir_calls(call, SIGNALLING_TEST) && errors_flags_are_read(nest))
      return false;
    build_before(nest->builder, call);
    ir_replace(call, bridge_build_unconstrained(nest->builder, call));
  } else if (callees_is_library_copy(call)) {
    use_copy_intrinsic(nest, call);
  } else {
    return !inline_is_possible(call, nest->host) && maths_rewrite(nest, call);
  }
  return true;
}

bool inline_resolve(struct nest *nest, bool *changed) {
  enum { MOST_REWRITES = 24 }; // of one call, in turn
  if (!inline_calls(nest, changed) || !maths_check_sums(nest))
    return false;
  *changed |= unwinding_ignore(nest->arena, nest->body);
  for (int round = 0, progress = 1; progress && round < MOST_REWRITES; round++) {
    progress = 0;
    value_list calls = {0};
    EACH_BLOCK (block, nest->body)
      EACH_INSTRUCTION (instruction, block) {
        trust_note(nest, instruction);
        if (is_plain_call(instruction))
          PUSH(nest->arena, calls, instruction);
      }
    EACH (call, calls)
      progress |= resolve(nest, call);
    *changed |= progress;
  }
  return true;
}

static bool is_local(LLVMValueRef pointer) {
  return LLVMIsAAllocaInst(bridge_underlying_object(pointer));
}

// A power of two that surely divides the length, as in `n * sizeof(double)`.
static int64_t known_multiple(LLVMValueRef length) {
  if (is_small_constant(length))
    return constant_of(length);
  return opcode_of(length) == LLVMMul &&
                 (is_small_constant(operand(length, 0)) || is_small_constant(operand(length, 1)))
             ? constant_of(operand(length, is_small_constant(operand(length, 1))))
             : 1;
}

// The value that a copy stores at `index`, in elements of `type`.
static LLVMValueRef build_source(LLVMBuilderRef builder, LLVMValueRef call, LLVMTypeRef type,
                                 LLVMValueRef index) {
  if (!LLVMIsAMemSetInst(call))
    return LLVMBuildLoad2(builder, type, build_element(builder, type, operand(call, 1), index), "");
  return build_op(
      builder, LLVMMul, LLVMBuildZExt(builder, operand(call, 1), type, ""),
      LLVMConstInt(type, 0x0101010101010101 >> (64 - LLVMGetIntTypeWidth(type)), false));
}

// It tests first, like a `for`, so that its stores are unconditional in a loop of known count.
static void build_copy_loop(LLVMBuilderRef builder, LLVMValueRef call, LLVMTypeRef type,
                            LLVMValueRef count) {
  LLVMBasicBlockRef before = block_of(call), after = bridge_split_block(call);
  LLVMBasicBlockRef header = build_block(builder, "copy"), body = build_block(builder, "element");
  LLVMSetSuccessor(terminator_of(before), 0, header);
  LLVMPositionBuilderAtEnd(builder, header);
  LLVMValueRef index = LLVMBuildPhi(builder, build_word_type(builder), "");
  LLVMBuildCondBr(builder, build_compare(builder, LLVMIntULT, index, count), body, after);
  LLVMPositionBuilderAtEnd(builder, body);
  LLVMValueRef value = build_source(builder, call, type, index);
  LLVMBuildStore(builder, value, build_element(builder, type, operand(call, 0), index));
  ir_add_incoming(index, build_word(builder, 0), before);
  ir_add_incoming(index, LLVMBuildNUWAdd(builder, index, build_word(builder, 1), ""), body);
  LLVMBuildBr(builder, header);
}

// A short copy makes all its loads first, which suits memmove too.
static bool expand_copy(struct nest *nest, LLVMValueRef call) {
  LLVMBuilderRef builder = nest->builder;
  LLVMValueRef length = operand(call, 2);
  int64_t common = known_multiple(length) | ir_argument_alignment(call, 0) | sizeof(int64_t) |
                   (LLVMIsAMemSetInst(call) ? 0 : ir_argument_alignment(call, 1));
  int64_t size = common & -common;
  bool is_short =
      is_small_constant(length) && (uint64_t)constant_of(length) / size <= MAX_COPY_ELEMENTS;
  if (!is_short && LLVMIsAMemMoveInst(call))
    return false;
  build_before(builder, call);
  LLVMTypeRef type = LLVMIntTypeInContext(build_context(builder), 8 * size);
  LLVMValueRef count = build_op_constant(
      builder, LLVMUDiv, LLVMBuildZExt(builder, length, build_word_type(builder), ""), size);
  LLVMValueRef values[MAX_COPY_ELEMENTS];
  int64_t unrolled = is_short ? constant_of(count) : 0;
  for (int64_t i = 0; i < unrolled; i++)
    values[i] = build_source(builder, call, type, build_word(builder, i));
  for (int64_t i = 0; i < unrolled; i++)
    LLVMBuildStore(builder, values[i],
                   build_element(builder, type, operand(call, 0), build_word(builder, i)));
  if (!is_short)
    build_copy_loop(builder, call, type, count);
  LLVMInstructionEraseFromParent(call);
  return true;
}

static bool is_copy(LLVMValueRef call) {
  return LLVMIsAMemIntrinsic(call) && LLVMIsNull(operand(call, 3)); // not volatile
}

static bool is_local_copy(LLVMValueRef call) {
  return is_copy(call) && is_local(operand(call, 0)) &&
         (LLVMIsAMemSetInst(call) || is_local(operand(call, 1)));
}

bool inline_expand_copies(struct nest *nest) {
  bool changed = false;
  value_list instructions = ir_instructions(nest->arena, nest->body);
  EACH (call, instructions)
    changed |= is_copy(call) && !is_local_copy(call) && expand_copy(nest, call);
  return changed;
}

// A program that aborts writes no profile, so the counters of --coverage may come first.
LLVMValueRef inline_find_failure(LLVMBasicBlockRef block) {
  LLVMValueRef call = LLVMGetFirstInstruction(block);
  while (!LLVMIsATerminatorInst(call) && !ir_callee(call) &&
         (!bridge_touches_memory(call) || callees_is_count(call)))
    call = LLVMGetNextInstruction(call);
  if (!ir_calls(call, "__assert_fail") ||
      opcode_of(LLVMGetNextInstruction(call)) != LLVMUnreachable)
    return NULL;
  for (int i = 0; i < LLVMGetNumOperands(call); i++)
    if (!LLVMIsAConstant(operand(call, i)))
      return NULL;
  return call;
}

void inline_mark_asserts(struct nest *nest) {
  LLVMBuilderRef builder = nest->builder;
  EACH_BLOCK (block, nest->body) {
    LLVMValueRef fails = inline_find_failure(block);
    if (!fails && opcode_of(LLVMGetFirstInstruction(block)) != LLVMUnreachable)
      continue;
    if (fails)
      PUSH(nest->arena, nest->failures, bridge_clone(fails));
    value_list branches = branches_into(nest->arena, block);
    EACH (branch, branches) {
      if (fails) {
        build_before(builder, branch);
        LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(fails));
        LLVMValueRef taken = branches_build_taken(builder, branch, block, ir_same_value, NULL);
        traps_build_marker(builder, LLVMBuildNot(builder, taken, ""), nest->failures.count - 1);
      }
      bridge_remove_edges(branch, block);
    }
  }
}

bool inline_is_harmless_call(LLVMValueRef call) {
  return inline_is_marker(call) || maths_is_call(call) || is_local_copy(call) ||
         ir_calls(call, "llvm.lifetime") || ir_calls(call, "llvm.stacksave") ||
         ir_calls(call, "llvm.stackrestore") ||
         (LLVMIsAIntrinsicInst(call) && bridge_is_speculatable(call) &&
          !ir_calls(call, "llvm.objectsize") && !ir_calls(call, "llvm.is.constant"));
}

static bool refuse_call(struct nest *nest, LLVMValueRef call) {
  const char *name = names_demangle(nest->arena, ir_callee_name(call));
  if (LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
    return refuse(nest, "call", call, "it has inline assembly; move that out of the loop");
  if (!ir_callee(call))
    return refuse(nest, "call", call,
                  "it calls through a pointer, to code that may have side effects; call the "
                  "function by its name");
  if (ir_calls(call, MARKER_BEGIN))
    return refuse(nest, "inner-clauses", call, "a pragma inside it has clauses of its own");
  if (ir_calls(call, MARKER_OPEN) || ir_calls(call, MARKER_CLOSE) ||
      ir_calls(call, MARKER_DIRECTIVE))
    return refuse(nest, "inner-clauses", call, "it has a data directive inside it");
  if (ir_calls(call, SIGNALLING_TEST) && bridge_only_rounds(call))
    return refuse(nest, "strict-floating-point", call,
                  "with -frounding-math its comparison raises FE_INVALID for a NaN, and this file "
                  "reads the flags; use isless() and its kin, or read the flags in another file");
  if (ir_calls(call, "llvm.experimental.constrained"))
    return refuse(nest, "strict-floating-point", call,
                  "FENV_ACCESS, -ftrapping-math or -ffp-model=strict asks for the exception flags "
                  "of its arithmetic; build this file without it, or with -frounding-math alone");
  if (ir_calls(call, "llvm.instrprof"))
    return refuse(nest, "call", call,
                  "-save-temps keeps its profile counters from the plugin; build without it");
  if (LLVMIsDeclaration(ir_callee(call)))
    return refuse(nest, "call", call,
                  "it calls '%s', which may have side effects; move the call out of the loop%s",
                  name, LLVMIsAIntrinsicInst(call) ? "" : ", or define the function in this file");
  struct map recursive = walk_calls(nest).recursive;
  if (map_get(&recursive, ir_callee(call)))
    return refuse_recursion(nest, call, ir_callee(call));
  if (is_plain_call(call) && inline_is_possible(call, nest->host) &&
      bridge_is_inlinable(ir_callee(call)))
    return refuse(nest, "too-large", call,
                  "it reaches '%s' through more than %d levels of function pointers or of "
                  "recursion; call the functions by their names",
                  name, INLINE_MAX_ROUNDS);
  return refuse(nest, "call", call, "it calls '%s', which %s", name,
                bridge_is_interposable(ir_callee(call))
                    ? "another file may replace; make the function static"
                : has_same_target(ir_callee(call), nest->host)
                    ? "cannot be inlined: it is variadic or is called with other types"
                    : "is instrumented, or compiled for another processor");
}

bool inline_check_effects(struct nest *nest) {
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (instruction, block) {
      LLVMOpcode opcode = opcode_of(instruction);
      if (opcode == LLVMCall || opcode == LLVMInvoke || opcode == LLVMCallBr) {
        if (opcode != LLVMCall || !inline_is_harmless_call(instruction))
          return refuse_call(nest, instruction);
      } else if (is_access(instruction) && LLVMGetVolatile(instruction)) {
        return refuse(nest, "volatile", instruction,
                      "%s is volatile, so its accesses must keep their order; use a plain copy "
                      "of it in the loop",
                      spell_access(nest, instruction));
      } else if (opcode == LLVMAtomicRMW && callees_is_count(instruction)) {
        return refuse(nest, "atomic", instruction,
                      "its profile counters are atomic; build with -fprofile-update=single");
      } else if (is_access(instruction)
                     ? LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic
                     : bridge_touches_memory(instruction)) {
        return refuse(nest, "atomic", instruction,
                      "it has an atomic operation or va_arg, which must keep its order; a plain "
                      "integer sum, minimum or maximum needs no atomics");
      } else if (is_access(instruction) &&
                 LLVMGetPointerAddressSpace(LLVMTypeOf(ir_address(instruction))) != 0) {
        return refuse(nest, "address", instruction, "%s is in another address space",
                      spell_access(nest, instruction));
      }
    }
  return true;
}

#include "passes/emit/verify_calls.h"

#include "passes/emit/site.h"
#include "passes/host/effects.h"
#include "passes/host/host.h"
#include "passes/normalise/maths.h"
#include "passes/support/marker.h"
#include "targets/arch/arch.h"

static bool is_vector(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

enum stencil_type verify_type(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(is_vector(type) ? LLVMGetElementType(type) : type);
  switch (kind) {
  case LLVMHalfTypeKind:
    return STENCIL_HALF;
  case LLVMBFloatTypeKind:
    return STENCIL_BFLOAT;
  case LLVMFloatTypeKind:
    return STENCIL_FLOAT;
  case LLVMDoubleTypeKind:
    return STENCIL_DOUBLE;
  case LLVMFP128TypeKind:
    return STENCIL_QUAD;
  default:
    return kind == arch.long_double ? STENCIL_EXTENDED : STENCIL_INTEGER;
  }
}

// A value and those that it may be a copy of.
static value_list sources_of(struct arena *arena, LLVMValueRef value) {
  value_list values = {0};
  struct map seen = {0};
  PUSH(arena, values, value);
  EACH (each, values)
    for (int i = opcode_of(each) == LLVMSelect;
         (LLVMIsAPHINode(each) || LLVMIsASelectInst(each) || LLVMIsAFreezeInst(each)) &&
         i < LLVMGetNumOperands(each);
         i++)
      if (!map_get(&seen, operand(each, i))) {
        map_put(arena, &seen, operand(each, i), each);
        PUSH(arena, values, operand(each, i));
      }
  return values;
}

// As a variable that was never set, or the padding of a struct.
static bool may_be_undefined(const struct nest *nest, LLVMValueRef value) {
  value_list sources = sources_of(nest->arena, value);
  EACH (source, sources)
    if (LLVMIsUndef(source))
      return true;
  return false;
}

enum stencil_type verify_access_type(const struct nest *nest, const struct access *access) {
  return access->array->dead_after ||
                 (access->is_write && may_be_undefined(nest, operand(access->instruction, 0)))
             ? STENCIL_UNSPECIFIED
             : verify_type(access->type);
}

int64_t verify_leeway(const struct nest *nest) {
  int64_t leeway = nest->clauses->reductions.count ? STENCIL_REORDERS : 0;
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (instruction, block) {
      if (ir_calls(instruction, "llvm.minnum") || ir_calls(instruction, "llvm.maxnum") ||
          strstr(ir_callee_name(instruction), "fmin") ||
          strstr(ir_callee_name(instruction), "fmax"))
        leeway |= STENCIL_ANY_ZERO;
      if (nest->clauses->approx && maths_is_call(instruction))
        leeway |= STENCIL_APPROXIMATES;
      if (LLVMCanValueUseFastMathFlags(instruction) &&
          (LLVMGetFastMathFlags(instruction) & ~LLVMFastMathNoSignedZeros))
        leeway |= STENCIL_REORDERS | STENCIL_APPROXIMATES;
    }
  return leeway;
}

// Calls a helper that passes its arguments on to an entry point, and its result back, if `test`
// gives true. So a site needs no blocks of its own.
static LLVMValueRef call_if(LLVMBuilderRef ir, const char *entry, LLVMTypeRef result,
                            LLVMValueRef (*test)(LLVMBuilderRef ir), int count,
                            LLVMValueRef *arguments) {
  enum { MOST_ARGUMENTS = 5 };
  char name[64];
  stpcpy(stpcpy(name, "stencil-"), entry + strlen(STENCIL_PREFIX));
  LLVMValueRef helper = LLVMGetNamedFunction(build_module(ir), name);
  if (!helper) {
    LLVMBuilderRef own = LLVMCreateBuilderInContext(build_context(ir));
    LLVMTypeRef types[MOST_ARGUMENTS];
    LLVMValueRef parameters[MOST_ARGUMENTS];
    for (int i = 0; i < count; i++)
      types[i] = LLVMTypeOf(arguments[i]);
    helper = build_helper(own, build_module(ir), name, result, count, types);
    ir_set_string_attribute(helper, OWN_MARK, "");
    LLVMGetParams(helper, parameters);
    LLVMBasicBlockRef after = build_if(own, test(own), "call");
    LLVMValueRef answer = build_call(own, entry, result, count, parameters);
    LLVMBuildRet(own, result ? answer : NULL);
    LLVMPositionBuilderAtEnd(own, after);
    LLVMBuildRet(own, result ? LLVMConstNull(result) : NULL);
    LLVMDisposeBuilder(own);
  }
  return LLVMBuildCall2(ir, LLVMGlobalGetValueType(helper), helper, arguments, count, "");
}

static LLVMValueRef is_token(LLVMBuilderRef ir) {
  return build_compare(ir, LLVMIntUGT, LLVMGetParam(build_function(ir), 0),
                       build_word(ir, STENCIL_DONE));
}

static LLVMValueRef is_odd_token(LLVMBuilderRef ir) {
  LLVMValueRef bit = build_op_constant(ir, LLVMAnd, LLVMGetParam(build_function(ir), 0), 1);
  return build_op(ir, LLVMAnd, is_token(ir), LLVMBuildIsNotNull(ir, bit, ""));
}

void verify_build_rewind(LLVMBuilderRef ir, LLVMValueRef outcome) {
  call_if(ir, STENCIL_PREFIX "rewind", NULL, is_token, VALUES(outcome));
}

void verify_build_finish(LLVMBuilderRef ir, LLVMValueRef outcome) {
  call_if(ir, STENCIL_PREFIX "finish", NULL, is_token, VALUES(outcome));
}

static const char *spell_output(const struct nest *nest, LLVMValueRef phi) {
  value_list sources = sources_of(nest->arena, phi);
  EACH (source, sources) {
    const char *name =
        LLVMIsAPHINode(source) ? NULL : spell_quoted(nest, source, SPELL_RESULT, NULL);
    if (name)
      return name;
  }
  return "a variable";
}

void verify_name_outputs(struct nest *nest) {
  nest->output_names = NEW_ARRAY(nest->arena, const char *, nest->outputs.count);
  EACH (phi, nest->outputs) {
    LLVMTypeRef type = LLVMTypeOf(phi);
    bool is_scalar = is_pointer(phi) || (is_integer(phi) && bits_of(phi) <= 128) ||
                     (!is_vector(type) && verify_type(type) != STENCIL_INTEGER);
    nest->output_names[phi_at] =
        is_scalar && !may_be_undefined(nest, phi) ? spell_output(nest, phi) : NULL;
  }
}

void verify_build_output(LLVMBuilderRef ir, LLVMValueRef outcome, const char *name,
                         LLVMValueRef value) {
  if (!name)
    return;
  enum stencil_type type = verify_type(LLVMTypeOf(value));
  LLVMTypeRef wide = LLVMInt128TypeInContext(build_context(ir)), word = build_word_type(ir);
  unsigned bits =
      (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(build_module(ir)), LLVMTypeOf(value));
  LLVMValueRef frozen = value = LLVMBuildFreeze(ir, value, "");
  value = is_pointer(value)
              ? build_to_word(ir, value)
              : LLVMBuildBitCast(ir, value, LLVMIntTypeInContext(build_context(ir), bits), "");
  value = LLVMBuildIntCast2(ir, value, wide, type == STENCIL_INTEGER && bits > 1, "");
  call_if(ir, STENCIL_PREFIX "result", NULL, is_odd_token,
          VALUES(outcome, ir_add_string(build_module(ir), name), build_word(ir, type),
                 LLVMBuildTrunc(ir, value, word, ""),
                 LLVMBuildTrunc(ir, build_op_constant(ir, LLVMLShr, value, 64), word, "")));
  // No result is late under STENCIL_CHECK, so none of these fetches it. Inlining may drop the
  // first.
  ir_set_tag(frozen, OWN_MARK, 1);
  EACH_USER (user, frozen)
    ir_set_tag(user, OWN_MARK, 1);
}

static LLVMValueRef may_disable(LLVMBuilderRef ir) {
  return LLVMBuildIsNotNull(ir, site_load_setting(ir, STENCIL_PREFIX "may_disable"), "");
}

static LLVMValueRef is_disabled(LLVMBuilderRef ir) {
  return LLVMBuildIsNotNull(ir, LLVMGetParam(build_function(ir), 0), "");
}

// The answer of `begin` takes the place of the marker's, in the variable that the end markers take.
static void announce(struct arena *arena, LLVMBuilderRef ir, LLVMValueRef begin,
                     LLVMValueRef store) {
  LLVMMetadataRef pragma = LLVMInstructionGetDebugLoc(begin);
  unsigned first = location_line(pragma), last = location_line(LLVMInstructionGetDebugLoc(store));
  build_before(ir, begin);
  LLVMValueRef answer =
      call_if(ir, STENCIL_PREFIX "begin", build_word_type(ir), may_disable,
              VALUES(ir_add_string(build_module(ir), location_file(arena, pragma)),
                     build_word(ir, first), build_word(ir, last > first ? last : first)));
  LLVMSetOperand(store, 0, LLVMBuildTrunc(ir, answer, LLVMTypeOf(begin), ""));
  value_list ends = {0};
  EACH_USER (end, ir_address(store))
    if (ir_calls(end, MARKER_END))
      PUSH(arena, ends, end);
  EACH (end, ends) {
    build_before(ir, end);
    LLVMValueRef token = LLVMBuildLoad2(ir, LLVMTypeOf(begin), ir_address(store), "");
    token = build_to_word(ir, token);
    // LLVM 19 moves this to the region's start, where a breakpoint on its last line would stop.
    LLVMInstructionSetDebugLoc(token, NULL);
    call_if(ir, STENCIL_PREFIX "end", NULL, is_disabled, VALUES(token));
  }
}

void verify_announce_regions(struct arena *arena, LLVMModuleRef module, LLVMBuilderRef builder) {
  if (!LLVMGetNamedGlobal(module, STENCIL_PREFIX "pending"))
    return;
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at)) {
    value_list instructions = ir_instructions(arena, at);
    EACH (store, instructions)
      if (opcode_of(store) == LLVMStore && ir_calls(operand(store, 0), MARKER_BEGIN) &&
          ir_tag(store, ORIGINAL_TAG) < 0)
        announce(arena, builder, operand(store, 0), store);
  }
}

#include "passes/directives.h"

#include "passes/bridge.h"
#include "passes/emit.h"
#include "passes/marker.h"
#include "rt/abi.h"

bool directives_prepare(LLVMModuleRef module) {
  LLVMValueRef open = LLVMGetNamedFunction(module, MARKER_OPEN);
  if (open)
    ir_add_attribute(open, "noduplicate", 0);
  return open || LLVMGetNamedFunction(module, MARKER_DIRECTIVE);
}

static value_list users_of(struct arena *arena, LLVMValueRef value) {
  value_list users = {0};
  if (value)
    EACH_USER (user, value)
      PUSH(arena, users, user);
  return users;
}

// Calls an entry point with `fixed`, the number of the marker's words, and those words. Addresses
// stay pointers, so that their objects count as captured.
static void call_with_words(struct arena *arena, LLVMBuilderRef builder, const char *name,
                            LLVMValueRef marker, int fixed_count, LLVMValueRef *fixed) {
  int count = (int)LLVMGetNumArgOperands(marker) - MARKER_FIRST_WORD;
  value_list arguments = {0};
  LLVMTypeRef types[fixed_count + 1];
  for (int i = 0; i <= fixed_count; i++) {
    PUSH(arena, arguments, i < fixed_count ? fixed[i] : build_word(builder, count));
    types[i] = LLVMTypeOf(arguments.items[i]);
  }
  for (int i = 0; i < count; i++)
    PUSH(arena, arguments, operand(marker, MARKER_FIRST_WORD + i));

  LLVMModuleRef module = LLVMGetGlobalParent(build_function(builder));
  LLVMTypeRef type =
      LLVMFunctionType(LLVMVoidTypeInContext(build_context(builder)), types, fixed_count + 1, true);
  LLVMValueRef function = LLVMGetNamedFunction(module, name);
  if (!function) {
    function = LLVMAddFunction(module, name, type);
    ir_add_attribute(function, "nounwind", 0);
  }
  LLVMBuildCall2(builder, type, function, arguments.items, arguments.count, "");
}

// The runtime may just have written memory that a `restrict` pointer seems to own. No access moves
// across a fence, and this kind costs no instruction.
static void fence_after(LLVMBuilderRef builder, int64_t directive) {
  if (directive == STENCIL_HOST_READ || directive == STENCIL_HOST_WRITE ||
      directive == STENCIL_EXIT_DATA)
    LLVMBuildFence(builder, LLVMAtomicOrderingSequentiallyConsistent, /*singleThread=*/true, "");
}

// Keeps a function's frame apart from that of any setjmp, if that can be done.
static bool give_own_frame(LLVMValueRef function) {
  static const char always[] = "alwaysinline";
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  if (bridge_calls_setjmp(function) || ir_has_attribute(function, always) ||
      LLVMGetNamedFunction(module, "llvm.eh.sjlj.setjmp") ||
      LLVMGetNamedFunction(module, "llvm.eh.sjlj.longjmp"))
    return false;
  unsigned kind = LLVMGetEnumAttributeKindForName(always, strlen(always));
  EACH_USER (user, function)
    if (ir_callee(user) && LLVMGetCallSiteEnumAttribute(user, LLVMAttributeFunctionIndex, kind))
      return false;
  ir_add_attribute(function, "noinline", 0);
  return true;
}

// The marker's result is stored in a variable that the closing markers take. A token replaces it.
static void lower_pair(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef open) {
  int64_t directive = constant_of(operand(open, MARKER_KIND));
  build_before(builder, open);
  bool own_frame =
      constant_of(operand(open, MARKER_WATCH_JUMPS)) && give_own_frame(build_function(builder));
  LLVMTypeRef type =
      LLVMArrayType2(build_word_type(builder), sizeof(struct stencil_token) / sizeof(int64_t));
  LLVMValueRef token = build_variable(builder, type, "token");
  call_with_words(arena, builder, STENCIL_PREFIX "open", open,
                  VALUES(token, build_word(builder, directive), build_word(builder, own_frame)));
  fence_after(builder, directive);

  value_list stores = users_of(arena, open);
  EACH (store, stores) {
    if (opcode_of(store) != LLVMStore)
      continue;
    value_list users = users_of(arena, ir_address(store));
    EACH (close, users)
      if (ir_calls(close, MARKER_CLOSE)) {
        build_before(builder, close);
        build_call(builder, STENCIL_PREFIX "close", NULL, VALUES(token));
        fence_after(builder, directive);
        LLVMInstructionEraseFromParent(close);
      }
    LLVMInstructionEraseFromParent(store);
  }
  ir_replace(open, LLVMConstNull(LLVMTypeOf(open)));
}

static void lower_alone(struct arena *arena, LLVMBuilderRef builder, LLVMValueRef marker) {
  int64_t directive = constant_of(operand(marker, MARKER_KIND));
  build_before(builder, marker);
  call_with_words(arena, builder, STENCIL_PREFIX "directive", marker,
                  VALUES(build_word(builder, directive)));
  fence_after(builder, directive);
  ir_replace(marker, LLVMConstNull(LLVMTypeOf(marker)));
}

void directives_lower(struct arena *arena, LLVMModuleRef module, LLVMBuilderRef builder) {
  value_list pairs = users_of(arena, LLVMGetNamedFunction(module, MARKER_OPEN));
  value_list alone = users_of(arena, LLVMGetNamedFunction(module, MARKER_DIRECTIVE));
  EACH (open, pairs)
    lower_pair(arena, builder, open);
  EACH (marker, alone)
    lower_alone(arena, builder, marker);
  // What is left closes a statement that cannot be reached.
  value_list orphans = users_of(arena, LLVMGetNamedFunction(module, MARKER_CLOSE));
  EACH (close, orphans)
    LLVMInstructionEraseFromParent(close);

  static const char *const markers[] = {MARKER_OPEN, MARKER_CLOSE, MARKER_DIRECTIVE};
  for (size_t i = 0; i < sizeof markers / sizeof *markers; i++)
    if (LLVMGetNamedFunction(module, markers[i]))
      LLVMDeleteFunction(LLVMGetNamedFunction(module, markers[i]));
  if (pairs.count || alone.count)
    emit_runtime(module);
}

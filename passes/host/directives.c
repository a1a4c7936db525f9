#include "passes/host/directives.h"

#include "passes/host/sync_calls.h"
#include "passes/support/bridge.h"
#include "passes/support/marker.h"
#include "rt/abi/nest.h"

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
  for (int i = 0; i < fixed_count; i++)
    PUSH(arena, arguments, fixed[i]);
  PUSH(arena, arguments, build_word(builder, count));
  for (int i = 0; i < count; i++)
    PUSH(arena, arguments, operand(marker, MARKER_FIRST_WORD + i));
  build_variadic_call(builder, name, fixed_count + 1, arguments.count, arguments.items);
}

// Memory that is only read through a `restrict` parameter counts as constant, even across a fence.
static void drop_restrict(struct arena *arena, LLVMValueRef function) {
  unsigned noalias = ir_attribute_kind("noalias");
  struct map seen = {0};
  value_list callers = {0};
  PUSH(arena, callers, function);
  EACH (caller, callers) {
    if (map_get(&seen, caller))
      continue;
    map_put(arena, &seen, caller, caller);
    for (unsigned i = 1; i <= LLVMCountParams(caller); i++)
      LLVMRemoveEnumAttributeAtIndex(caller, i, noalias);
    EACH_USER (user, caller)
      if (ir_callee(user) == caller && block_of(user))
        PUSH(arena, callers, LLVMGetBasicBlockParent(block_of(user)));
  }
}

// The runtime may just have written memory that the optimiser thinks no call can reach.
static void fence_after(struct arena *arena, LLVMBuilderRef builder, int64_t directive) {
  if (directive != STENCIL_HOST_READ && directive != STENCIL_HOST_WRITE &&
      directive != STENCIL_EXIT_DATA)
    return;
  sync_fence(builder);
  drop_restrict(arena, build_function(builder));
}

// Keeps a function's frame apart from that of any setjmp, if that can be done.
static bool give_own_frame(LLVMValueRef function) {
  static const char always[] = "alwaysinline";
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  if (bridge_calls_setjmp(function) || ir_has_attribute(function, always) ||
      LLVMGetNamedFunction(module, "llvm.eh.sjlj.setjmp") ||
      LLVMGetNamedFunction(module, "llvm.eh.sjlj.longjmp"))
    return false;
  unsigned kind = ir_attribute_kind(always);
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
  fence_after(arena, builder, directive);

  value_list stores = users_of(arena, open);
  EACH (store, stores) {
    if (opcode_of(store) != LLVMStore)
      continue;
    value_list users = users_of(arena, ir_address(store));
    EACH (close, users)
      if (ir_calls(close, MARKER_CLOSE)) {
        build_before(builder, close);
        build_call(builder, STENCIL_PREFIX "close", NULL, VALUES(token));
        fence_after(arena, builder, directive);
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
  fence_after(arena, builder, directive);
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
}

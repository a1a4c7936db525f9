// A `data` directive in another file lets any region touch its sections, and an idle one would do
// so without asking. So its object has the note of a rival (rt/api/copies.c), in whose presence a
// runtime keeps nothing across calls.
#include "passes/host/idle.h"

#include "passes/nest/region.h"
#include "passes/support/bridge.h"
#include "passes/support/marker.h"
#include "passes/support/notes.h"

static bool has_flag(LLVMModuleRef module, const char *name) {
  return LLVMGetModuleFlag(module, name, strlen(name));
}

// A file with directives would lose what they gain. And a runtime looks for rivals only once, so it
// could miss a library that is opened later.
bool idle_is_allowed(LLVMModuleRef module) {
  return !LLVMGetNamedFunction(module, MARKER_OPEN) &&
         !LLVMGetNamedFunction(module, MARKER_DIRECTIVE) &&
         (!has_flag(module, "PIC Level") || has_flag(module, "PIE Level"));
}

LLVMValueRef idle_save(struct arena *arena, LLVMValueRef function) {
  LLVMValueRef saved = bridge_clone_function(function);
  value_list instructions = saved ? ir_instructions(arena, saved) : (value_list){0}, begins = {0};
  EACH (call, instructions)
    if (ir_calls(call, MARKER_BEGIN))
      PUSH(arena, begins, call);
  EACH (begin, begins)
    region_remove(arena, begin);
  return saved;
}

static block_list take_blocks(struct arena *arena, LLVMValueRef function) {
  block_list blocks = {0};
  EACH_BLOCK (block, function)
    PUSH(arena, blocks, block);
  EACH (block, blocks)
    LLVMRemoveBasicBlockFromParent(block);
  return blocks;
}

void idle_restore(struct arena *arena, LLVMValueRef function, LLVMValueRef saved) {
  block_list changed = take_blocks(arena, function), plain = take_blocks(arena, saved);
  EACH (block, plain)
    LLVMAppendExistingBasicBlock(function, block);
  EACH (block, changed)
    LLVMAppendExistingBasicBlock(saved, block);
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    LLVMReplaceAllUsesWith(LLVMGetParam(saved, i), LLVMGetParam(function, i));
  LLVMSetSubprogram(function, LLVMGetSubprogram(saved));
  LLVMDeleteFunction(saved);
}

static LLVMValueRef start_stub(LLVMModuleRef module, LLVMBuilderRef ir, const char *name,
                               LLVMTypeRef result) {
  LLVMValueRef stub = LLVMAddFunction(module, name, LLVMFunctionType(result, NULL, 0, false));
  LLVMSetLinkage(stub, LLVMPrivateLinkage);
  LLVMSetSection(stub, ".text.stencil_idle");
  LLVMPositionBuilderAtEnd(ir, LLVMAppendBasicBlockInContext(context_of(stub), stub, ""));
  LLVMSetCurrentDebugLocation2(ir, NULL);
  return stub;
}

// The note gives the distance to a function that answers with one that has nothing to release.
void idle_announce(LLVMModuleRef module, LLVMBuilderRef builder) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMValueRef release =
      start_stub(module, builder, "stencil.idle.release", LLVMVoidTypeInContext(context));
  LLVMBuildRetVoid(builder);
  LLVMValueRef answer = start_stub(module, builder, "stencil.idle.answer", LLVMTypeOf(release));
  LLVMBuildRet(builder, release);
  notes_add_distance("stencil", answer);
}

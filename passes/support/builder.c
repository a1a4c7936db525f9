#include "passes/support/builder.h"

LLVMContextRef build_context(LLVMBuilderRef builder) {
  return LLVMGetBuilderContext(builder);
}

LLVMValueRef build_function(LLVMBuilderRef builder) {
  return LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder));
}

LLVMModuleRef build_module(LLVMBuilderRef builder) {
  return LLVMGetGlobalParent(build_function(builder));
}

LLVMValueRef build_new_function(LLVMBuilderRef builder, LLVMModuleRef module, const char *name,
                                LLVMTypeRef result, int count, LLVMTypeRef *parameters) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMValueRef function = LLVMAddFunction(
      module, name,
      LLVMFunctionType(result ? result : LLVMVoidTypeInContext(context), parameters, count, false));
  ir_add_attribute(function, "nounwind", 0);
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, "entry"));
  LLVMSetCurrentDebugLocation2(builder, NULL);
  build_fall_into(builder, build_block(builder, "start"));
  return function;
}

LLVMValueRef build_helper(LLVMBuilderRef builder, LLVMModuleRef module, const char *name,
                          LLVMTypeRef result, int count, LLVMTypeRef *parameters) {
  LLVMValueRef function = build_new_function(builder, module, name, result, count, parameters);
  LLVMSetLinkage(function, LLVMInternalLinkage);
  ir_add_attribute(function, "uwtable", 2);
  return function;
}

// Before its debug records too, which a new phi may not have.
void build_before(LLVMBuilderRef builder, LLVMValueRef instruction) {
  LLVMPositionBuilderBeforeInstrAndDbgRecords(builder, instruction);
  LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
}

LLVMBasicBlockRef build_block(LLVMBuilderRef builder, const char *name) {
  return LLVMAppendBasicBlockInContext(build_context(builder), build_function(builder), name);
}

void build_fall_into(LLVMBuilderRef builder, LLVMBasicBlockRef block) {
  LLVMBuildBr(builder, block);
  LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(builder));
  LLVMPositionBuilderAtEnd(builder, block);
}

LLVMBasicBlockRef build_if(LLVMBuilderRef builder, LLVMValueRef condition, const char *name) {
  LLVMBasicBlockRef then = build_block(builder, name), after = build_block(builder, "after");
  LLVMBuildCondBr(builder, condition, then, after);
  LLVMPositionBuilderAtEnd(builder, then);
  return after;
}

LLVMTypeRef build_word_type(LLVMBuilderRef builder) {
  return LLVMInt64TypeInContext(build_context(builder));
}

LLVMTypeRef build_pointer_type(LLVMBuilderRef builder) {
  return LLVMPointerTypeInContext(build_context(builder), 0);
}

LLVMValueRef build_word(LLVMBuilderRef builder, int64_t value) {
  return LLVMConstInt(build_word_type(builder), (uint64_t)value, true);
}

LLVMTypeRef build_int_type(LLVMBuilderRef builder) {
  return LLVMInt32TypeInContext(build_context(builder));
}

LLVMValueRef build_int(LLVMBuilderRef builder, int64_t value) {
  return LLVMConstInt(build_int_type(builder), (uint64_t)value, true);
}

LLVMValueRef build_truth(LLVMBuilderRef builder, bool value) {
  return LLVMConstInt(LLVMInt1TypeInContext(build_context(builder)), value, false);
}

LLVMValueRef build_op(LLVMBuilderRef builder, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b) {
  return LLVMBuildBinOp(builder, opcode, a, b, "");
}

LLVMValueRef build_op_constant(LLVMBuilderRef builder, LLVMOpcode opcode, LLVMValueRef a,
                               int64_t b) {
  if ((opcode == LLVMAdd && b == 0) || ((opcode == LLVMMul || opcode == LLVMUDiv) && b == 1))
    return a;
  return build_op(builder, opcode, a, LLVMConstInt(LLVMTypeOf(a), (uint64_t)b, true));
}

LLVMValueRef build_compare(LLVMBuilderRef builder, LLVMIntPredicate predicate, LLVMValueRef a,
                           LLVMValueRef b) {
  return LLVMBuildICmp(builder, predicate, a, b, "");
}

LLVMValueRef build_min(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b) {
  return build_intrinsic(builder, "llvm.smin", VALUES(a, b));
}

LLVMValueRef build_variable(LLVMBuilderRef builder, LLVMTypeRef type, const char *name) {
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(build_function(builder));
  LLVMBuilderRef at_entry = LLVMCreateBuilderInContext(build_context(builder));
  LLVMPositionBuilder(at_entry, entry, LLVMGetFirstInstruction(entry));
  LLVMValueRef variable = LLVMBuildAlloca(at_entry, type, name);
  LLVMDisposeBuilder(at_entry);
  return variable;
}

LLVMValueRef build_load_variable(LLVMBuilderRef builder, LLVMValueRef variable) {
  return LLVMBuildLoad2(builder, LLVMGetAllocatedType(variable), variable, "");
}

LLVMValueRef build_element(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef array,
                           LLVMValueRef index) {
  return LLVMBuildInBoundsGEP2(builder, type, array, &index, 1, "");
}

LLVMValueRef build_word_address(LLVMBuilderRef builder, LLVMValueRef words, int64_t index) {
  return build_element(builder, build_word_type(builder), words, build_word(builder, index));
}

LLVMValueRef build_load_word(LLVMBuilderRef builder, LLVMValueRef words, int64_t index) {
  return LLVMBuildLoad2(builder, build_word_type(builder),
                        build_word_address(builder, words, index), "");
}

// `fixed` is negative unless the function is variadic.
static LLVMValueRef call_by_name(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                                 int fixed, int count, LLVMValueRef *arguments) {
  LLVMTypeRef types[count + 1];
  for (int i = 0; i < count; i++)
    types[i] = LLVMTypeOf(arguments[i]);
  LLVMTypeRef type =
      LLVMFunctionType(result ? result : LLVMVoidTypeInContext(build_context(builder)), types,
                       fixed < 0 ? count : fixed, fixed >= 0);
  LLVMValueRef function = LLVMGetNamedFunction(build_module(builder), name);
  if (!function) {
    function = LLVMAddFunction(build_module(builder), name, type);
    ir_add_attribute(function, "nounwind", 0);
  }
  return LLVMBuildCall2(builder, type, function, arguments, count, "");
}

LLVMValueRef build_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, int count,
                        LLVMValueRef *arguments) {
  return call_by_name(builder, name, result, -1, count, arguments);
}

void build_variadic_call(LLVMBuilderRef builder, const char *name, int fixed, int count,
                         LLVMValueRef *arguments) {
  call_by_name(builder, name, NULL, fixed, count, arguments);
}

LLVMValueRef build_stack_pointer(LLVMBuilderRef builder) {
  return build_call(builder, "llvm.stacksave.p0", build_pointer_type(builder), 0, NULL);
}

static LLVMValueRef declare_intrinsic(LLVMBuilderRef builder, const char *name, size_t count,
                                      LLVMTypeRef *types) {
  unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
  return LLVMGetIntrinsicDeclaration(build_module(builder), id, types,
                                     LLVMIntrinsicIsOverloaded(id) ? count : 0);
}

LLVMValueRef build_intrinsic(LLVMBuilderRef builder, const char *name, int count,
                             LLVMValueRef *arguments) {
  LLVMTypeRef type = count ? LLVMTypeOf(arguments[0]) : NULL;
  LLVMValueRef function = declare_intrinsic(builder, name, 1, &type);
  return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
}

// Before LLVM 22 some intrinsics take one more argument, `extra`, in the place `at`.
static LLVMValueRef call_in_either_form(LLVMBuilderRef builder, LLVMValueRef function, int at,
                                        LLVMValueRef extra, int count, LLVMValueRef *arguments) {
  LLVMValueRef all[count + 1];
  int total = (int)LLVMCountParams(function);
  for (int i = 0; i < total; i++)
    all[i] = total > count && i == at ? extra : *arguments++;
  return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, all, total, "");
}

void build_lifetime_start(LLVMBuilderRef builder, LLVMValueRef variable) {
  enum { WHOLE_SIZE = -1 };
  LLVMTypeRef type = LLVMTypeOf(variable);
  call_in_either_form(builder, declare_intrinsic(builder, "llvm.lifetime.start", 1, &type), 0,
                      build_word(builder, WHOLE_SIZE), VALUES(variable));
}

LLVMValueRef build_splat(LLVMBuilderRef builder, unsigned lanes, LLVMValueRef scalar) {
  LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), lanes));
  return LLVMBuildShuffleVector(
      builder, LLVMBuildInsertElement(builder, empty, scalar, build_word(builder, 0), ""), empty,
      LLVMConstNull(LLVMVectorType(build_int_type(builder), lanes)), "");
}

LLVMValueRef build_masked_access(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef pointer,
                                 LLVMValueRef mask, LLVMValueRef stored) {
  LLVMValueRef function =
      declare_intrinsic(builder, stored ? "llvm.masked.store" : "llvm.masked.load", 2,
                        (LLVMTypeRef[]){type, LLVMTypeOf(pointer)});
  LLVMValueRef alignment = build_int(builder, 1);
  return stored
             ? call_in_either_form(builder, function, 2, alignment, VALUES(stored, pointer, mask))
             : call_in_either_form(builder, function, 1, alignment,
                                   VALUES(pointer, mask, LLVMConstNull(type)));
}

struct built_loop build_loop(LLVMBuilderRef builder, LLVMValueRef first, LLVMValueRef end,
                             int64_t step) {
  LLVMBasicBlockRef before = LLVMGetInsertBlock(builder);
  build_fall_into(builder, build_block(builder, "loop"));
  LLVMValueRef counter = LLVMBuildPhi(builder, LLVMTypeOf(first), "counter");
  ir_add_incoming(counter, first, before);
  return (struct built_loop){counter, end, step};
}

LLVMValueRef build_loop_end(LLVMBuilderRef builder, struct built_loop loop) {
  LLVMValueRef next = LLVMBuildNSWAdd(builder, loop.counter,
                                      LLVMConstInt(LLVMTypeOf(loop.counter), loop.step, true), "");
  ir_add_incoming(loop.counter, next, LLVMGetInsertBlock(builder));
  LLVMBasicBlockRef after = build_block(builder, "after_loop");
  LLVMValueRef branch = LLVMBuildCondBr(builder, build_compare(builder, LLVMIntSLT, next, loop.end),
                                        block_of(loop.counter), after);
  LLVMPositionBuilderAtEnd(builder, after);
  return branch;
}

static LLVMTypeRef integer_like(LLVMBuilderRef builder, LLVMTypeRef type) {
  unsigned bits = LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(build_module(builder)), type);
  return LLVMIntTypeInContext(build_context(builder), bits);
}

LLVMValueRef build_to_word(LLVMBuilderRef builder, LLVMValueRef value) {
  if (is_pointer(value))
    return LLVMBuildPtrToInt(builder, value, build_word_type(builder), "");
  value = LLVMBuildBitCast(builder, value, integer_like(builder, LLVMTypeOf(value)), "");
  return LLVMBuildZExtOrBitCast(builder, value, build_word_type(builder), "");
}

LLVMValueRef build_from_word(LLVMBuilderRef builder, LLVMValueRef word, LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
    return LLVMBuildIntToPtr(builder, word, type, "");
  word = LLVMBuildTruncOrBitCast(builder, word, integer_like(builder, type), "");
  return LLVMBuildBitCast(builder, word, type, "");
}

int build_words_for(LLVMBuilderRef builder, LLVMTypeRef type) {
  return (int)(LLVMABISizeOfType(LLVMGetModuleDataLayout(build_module(builder)), type) + 7) / 8;
}

static bool fits_a_word(LLVMBuilderRef builder, LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind &&
         build_words_for(builder, type) == 1;
}

LLVMValueRef build_load_value(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef words,
                              int64_t index) {
  if (fits_a_word(builder, type))
    return build_from_word(builder, build_load_word(builder, words, index), type);
  LLVMValueRef load = LLVMBuildLoad2(builder, type, build_word_address(builder, words, index), "");
  LLVMSetAlignment(load, sizeof(int64_t));
  return load;
}

void build_store_value(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef words,
                       int64_t index) {
  if (fits_a_word(builder, LLVMTypeOf(value)))
    value = build_to_word(builder, value);
  else // so that no padding is left undefined
    for (int i = 0; i < build_words_for(builder, LLVMTypeOf(value)); i++)
      LLVMBuildStore(builder, build_word(builder, 0),
                     build_word_address(builder, words, index + i));
  LLVMSetAlignment(LLVMBuildStore(builder, value, build_word_address(builder, words, index)),
                   sizeof(int64_t));
}

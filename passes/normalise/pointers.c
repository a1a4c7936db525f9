#include "passes/normalise/pointers.h"

enum { MAX_PRIVATE_BYTES = 1 << 20 };

struct lowering {
  struct nest *nest;
  struct map words;
};

LLVMValueRef pointers_source(LLVMValueRef word) {
  if (opcode_of(word) != LLVMPtrToInt)
    return NULL;
  LLVMValueRef pointer = operand(word, 0);
  return opcode_of(pointer) == LLVMFreeze ? operand(pointer, 0) : pointer;
}

static bool derives_pointer(LLVMValueRef value) {
  LLVMOpcode opcode = opcode_of(value);
  return is_pointer(value) && (opcode == LLVMGetElementPtr || opcode == LLVMPHI ||
                               opcode == LLVMSelect || opcode == LLVMIntToPtr);
}

static bool mixes_pointers(const struct nest *nest, LLVMValueRef user) {
  for (int i = 0; i < LLVMGetNumOperands(user); i++) {
    LLVMValueRef value = operand(user, i);
    if (is_pointer(value) && !nest_is_private(nest, value) && !LLVMIsUndef(value) &&
        value != ir_callee(user))
      return true;
  }
  return false;
}

static bool find_private_pointers(struct nest *nest, value_list instructions) {
  value_list found = {0};
  uint64_t bytes = 0;
  EACH (instruction, instructions) {
    if (opcode_of(instruction) == LLVMAlloca)
      bytes += LLVMABISizeOfType(LLVMGetModuleDataLayout(nest->module),
                                 LLVMGetAllocatedType(instruction));
    if (opcode_of(instruction) == LLVMAlloca || ir_calls(instruction, "llvm.stacksave")) {
      PUSH(nest->arena, found, instruction);
      map_put(nest->arena, &nest->private_pointers, instruction, instruction);
    }
  }
  if (bytes > MAX_PRIVATE_BYTES)
    return refuse(nest, "too-large", NULL,
                  "its local arrays take more than %d KiB of each thread's stack",
                  MAX_PRIVATE_BYTES >> 10);
  EACH (pointer, found)
    EACH_USER (user, pointer)
      if (derives_pointer(user) && !nest_is_private(nest, user)) {
        PUSH(nest->arena, found, user);
        map_put(nest->arena, &nest->private_pointers, user, user);
      }
  EACH (pointer, found)
    EACH_USER (user, pointer)
      if (is_access(user) ? operand(user, 0) == pointer && opcode_of(user) == LLVMStore
                          : mixes_pointers(nest, user) || is_address_cast(user) ||
                                opcode_of(user) == LLVMInsertValue || ir_calls(user, MARKER_PREFIX))
        return refuse(nest, "address", user,
                      "the address of a variable that is declared in it is stored, or mixed with "
                      "other addresses; index that variable directly");
  return true;
}

static LLVMValueRef word_of(struct lowering *lowering, LLVMValueRef pointer);

// Places the builder where `value` is first available.
static void build_after(struct lowering *lowering, LLVMValueRef value) {
  LLVMValueRef next = LLVMIsAInstruction(value)
                          ? LLVMGetNextInstruction(value)
                          : LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(lowering->nest->body));
  build_before(lowering->nest->builder, ir_after_phis(next));
}

static LLVMValueRef lower_element(struct lowering *lowering, LLVMValueRef element) {
  LLVMBuilderRef builder = lowering->nest->builder;
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(lowering->nest->module);
  LLVMValueRef word = word_of(lowering, operand(element, 0));
  build_after(lowering, LLVMIsAInstruction(element) ? element : word);
  LLVMTypeRef type = LLVMGetGEPSourceElementType(element);
  for (int i = 1; i < LLVMGetNumOperands(element); i++) {
    LLVMValueRef index = operand(element, i);
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      unsigned field = (unsigned)constant_of(index);
      word = build_op_constant(builder, LLVMAdd, word,
                               (int64_t)LLVMOffsetOfElement(layout, type, field));
      type = LLVMStructGetTypeAtIndex(type, field);
      continue;
    }
    type = i > 1 ? LLVMGetElementType(type) : type;
    index = LLVMBuildIntCast2(builder, index, build_word_type(builder), true, "");
    index = build_op_constant(builder, LLVMMul, index, (int64_t)LLVMABISizeOfType(layout, type));
    word = LLVMIsAConstant(index) && LLVMIsNull(index) ? word
                                                       : build_op(builder, LLVMAdd, word, index);
  }
  return word;
}

static LLVMValueRef lower_phi(struct lowering *lowering, LLVMValueRef phi) {
  LLVMBuilderRef builder = lowering->nest->builder;
  build_before(builder, phi);
  LLVMValueRef word = LLVMBuildPhi(builder, build_word_type(builder), "");
  map_put(lowering->nest->arena, &lowering->words, phi, word);
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    ir_add_incoming(word, word_of(lowering, LLVMGetIncomingValue(phi, i)),
                    LLVMGetIncomingBlock(phi, i));
  return word;
}

static LLVMValueRef lower(struct lowering *lowering, LLVMValueRef pointer) {
  LLVMBuilderRef builder = lowering->nest->builder;
  if (LLVMIsUndef(pointer) || LLVMIsAConstantPointerNull(pointer))
    return build_word(builder, 0);
  switch (LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : opcode_of(pointer)) {
  case LLVMGetElementPtr:
    return lower_element(lowering, pointer);
  case LLVMPHI:
    return lower_phi(lowering, pointer);
  case LLVMSelect: {
    LLVMValueRef yes = word_of(lowering, operand(pointer, 1));
    LLVMValueRef no = word_of(lowering, operand(pointer, 2));
    build_before(builder, pointer);
    return LLVMBuildSelect(builder, operand(pointer, 0), yes, no, "");
  }
  case LLVMIntToPtr:
    build_after(lowering, pointer);
    return LLVMBuildIntCast2(builder, operand(pointer, 0), build_word_type(builder), false, "");
  default:
    build_after(lowering, pointer);
    // A builder would fold the conversion of a constant, but the forms need an instruction.
    if (LLVMIsAConstant(pointer))
      pointer = LLVMBuildFreeze(builder, pointer, "");
    return LLVMBuildPtrToInt(builder, pointer, build_word_type(builder), "");
  }
}

static LLVMValueRef word_of(struct lowering *lowering, LLVMValueRef pointer) {
  LLVMValueRef word = map_get(&lowering->words, pointer);
  if (!word)
    map_put(lowering->nest->arena, &lowering->words, pointer, word = lower(lowering, pointer));
  return word;
}

static bool is_shared_pointer(const struct nest *nest, LLVMValueRef user, int i) {
  LLVMValueRef value = operand(user, i);
  return is_pointer(value) && !nest_is_private(nest, value) &&
         !(i == LLVMGetNumOperands(user) - 1 && value == ir_callee(user)) &&
         !ir_calls(user, "llvm.threadlocal.address");
}

static void lower_user(struct lowering *lowering, LLVMValueRef user) {
  LLVMBuilderRef builder = lowering->nest->builder;
  LLVMOpcode opcode = opcode_of(user);
  for (int i = 0; i < LLVMGetNumOperands(user); i++) {
    if (!is_shared_pointer(lowering->nest, user, i))
      continue;
    LLVMValueRef word = word_of(lowering, operand(user, i));
    build_before(builder, user);
    if (is_address_cast(user)) {
      LLVMReplaceAllUsesWith(user, LLVMBuildIntCast2(builder, word, LLVMTypeOf(user), false, ""));
      // It stays, since `words` may hold it, and so it must stay right.
    }
    if (opcode != LLVMICmp && !(opcode == LLVMStore && i == 0))
      word = LLVMBuildIntToPtr(builder,
                               LLVMIsAConstant(word) ? LLVMBuildFreeze(builder, word, "") : word,
                               LLVMTypeOf(operand(user, i)), "");
    LLVMSetOperand(user, i, word);
  }
}

bool pointers_lower(struct nest *nest) {
  struct lowering lowering = {.nest = nest};
  value_list instructions = ir_instructions(nest->arena, nest->body);
  if (!find_private_pointers(nest, instructions))
    return false;
  EACH (instruction, instructions)
    if (!derives_pointer(instruction))
      lower_user(&lowering, instruction);
  EACH (instruction, instructions)
    if (derives_pointer(instruction) && !nest_is_private(nest, instruction))
      ir_replace(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
  return true;
}

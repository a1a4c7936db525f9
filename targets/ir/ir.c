#include "targets/ir/ir.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

const char *ir_name(LLVMValueRef value) {
  size_t length;
  const char *name = LLVMGetValueName2(value, &length);
  return length ? name : "";
}

LLVMValueRef ir_callee(LLVMValueRef value) {
  bool is_call = opcode_of(value) == LLVMCall || opcode_of(value) == LLVMInvoke;
  return is_call ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

const char *ir_callee_name(LLVMValueRef value) {
  return ir_callee(value) ? ir_name(ir_callee(value)) : "";
}

bool ir_calls(LLVMValueRef value, const char *name) {
  const char *callee = ir_callee_name(value);
  size_t length = strlen(name);
  return strncmp(callee, name, length) == 0 && (!callee[length] || callee[length] == '.');
}

LLVMValueRef ir_address(LLVMValueRef access) {
  return operand(access, opcode_of(access) == LLVMStore);
}

LLVMTypeRef ir_accessed_type(LLVMValueRef access) {
  return LLVMTypeOf(opcode_of(access) == LLVMStore ? operand(access, 0) : access);
}

LLVMValueRef ir_incoming(LLVMValueRef phi, LLVMBasicBlockRef from) {
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    if (LLVMGetIncomingBlock(phi, i) == from)
      return LLVMGetIncomingValue(phi, i);
  return NULL;
}

void ir_add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from) {
  LLVMAddIncoming(phi, &value, &from, 1);
}

LLVMValueRef ir_only_user(LLVMValueRef value) {
  LLVMUseRef use = LLVMGetFirstUse(value);
  return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

LLVMValueRef ir_after_phis(LLVMValueRef instruction) {
  while (LLVMIsAPHINode(instruction))
    instruction = LLVMGetNextInstruction(instruction);
  return instruction;
}

void ir_replace(LLVMValueRef instruction, LLVMValueRef replacement) {
  if (replacement)
    LLVMReplaceAllUsesWith(instruction, replacement);
  LLVMInstructionEraseFromParent(instruction);
}

LLVMValueRef ir_same_value(void *context, LLVMValueRef value) {
  (void)context;
  return value;
}

unsigned ir_attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool ir_has_attribute(LLVMValueRef function, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute_kind(name));
}

const char *ir_string_attribute(LLVMValueRef function, const char *name) {
  LLVMAttributeRef attribute =
      LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
  unsigned length = 0;
  const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : "";
  return length ? value : ""; // LLVM ends it with a zero
}

void ir_set_string_attribute(LLVMValueRef function, const char *name, const char *value) {
  LLVMAddAttributeAtIndex(
      function, LLVMAttributeFunctionIndex,
      LLVMCreateStringAttribute(context_of(function), name, strlen(name), value, strlen(value)));
}

void ir_add_attribute(LLVMValueRef value, const char *name, uint64_t argument) {
  LLVMAttributeRef attribute =
      LLVMCreateEnumAttribute(context_of(value), ir_attribute_kind(name), argument);
  if (LLVMIsAFunction(value))
    LLVMAddAttributeAtIndex(value, LLVMAttributeFunctionIndex, attribute);
  else
    LLVMAddCallSiteAttribute(value, LLVMAttributeFunctionIndex, attribute);
}

bool ir_has_mark(LLVMValueRef function, const char *name) {
  return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
}

LLVMTypeRef ir_copied_type(LLVMValueRef value, unsigned index) {
  LLVMAttributeRef attribute =
      (LLVMIsAFunction(value) ? LLVMGetEnumAttributeAtIndex : LLVMGetCallSiteEnumAttribute)(
          value, index + 1, ir_attribute_kind("byval"));
  return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

int64_t ir_argument_alignment(LLVMValueRef call, unsigned index) {
  LLVMAttributeRef attribute =
      LLVMGetCallSiteEnumAttribute(call, index + 1, ir_attribute_kind("align"));
  return attribute ? (int64_t)LLVMGetEnumAttributeValue(attribute) : 1;
}

int64_t ir_size_of(LLVMModuleRef module, LLVMTypeRef type) {
  return (int64_t)LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module), type);
}

LLVMValueRef ir_add_table(LLVMModuleRef module, LLVMValueRef value) {
  LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), "stencil.table");
  LLVMSetInitializer(global, value);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  LLVMSetGlobalConstant(global, true);
  LLVMSetAlignment(global, 16);
  return global;
}

LLVMValueRef ir_add_string(LLVMModuleRef module, const char *text) {
  return ir_add_table(
      module, LLVMConstStringInContext2(LLVMGetModuleContext(module), text, strlen(text), false));
}

LLVMMetadataRef ir_number(LLVMContextRef context, int value) {
  return LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), value, true));
}

static unsigned metadata_kind(LLVMValueRef instruction, const char *name) {
  return LLVMGetMDKindIDInContext(context_of(instruction), name, strlen(name));
}

LLVMValueRef ir_metadata(LLVMValueRef instruction, const char *name) {
  return LLVMGetMetadata(instruction, metadata_kind(instruction, name));
}

void ir_set_metadata(LLVMValueRef instruction, const char *name, LLVMMetadataRef node) {
  LLVMSetMetadata(instruction, metadata_kind(instruction, name),
                  node ? LLVMMetadataAsValue(context_of(instruction), node) : NULL);
}

void ir_set_node(LLVMValueRef instruction, const char *name, LLVMMetadataRef *items, size_t count) {
  ir_set_metadata(instruction, name, LLVMMDNodeInContext2(context_of(instruction), items, count));
}

LLVMMetadataRef ir_loop_property(LLVMContextRef context, const char *name, LLVMMetadataRef value) {
  LLVMMetadataRef items[] = {LLVMMDStringInContext2(context, name, strlen(name)), value};
  return LLVMMDNodeInContext2(context, items, value ? 2 : 1);
}

void ir_set_tag(LLVMValueRef instruction, const char *name, int number) {
  ir_set_node(instruction, name, (LLVMMetadataRef[]){ir_number(context_of(instruction), number)},
              1);
}

int ir_tag(LLVMValueRef instruction, const char *name) {
  LLVMValueRef node = ir_metadata(instruction, name);
  return node ? (int)constant_of(operand(node, 0)) : -1;
}

bool ir_link_needed(LLVMModuleRef module, LLVMMemoryBufferRef bitcode) {
  LLVMModuleRef library;
  if (LLVMGetBitcodeModuleInContext2(LLVMGetModuleContext(module), bitcode, &library)) {
    LLVMDisposeMemoryBuffer(bitcode);
    return false;
  }
  LLVMSetTarget(library, LLVMGetTarget(module));
  LLVMSetDataLayout(library, LLVMGetDataLayoutStr(module));
  for (LLVMValueRef at = LLVMGetFirstFunction(library); at; at = LLVMGetNextFunction(at))
    if (!LLVMIsDeclaration(at) && LLVMGetLinkage(at) == LLVMExternalLinkage)
      LLVMSetLinkage(at, LLVMLinkOnceODRLinkage);
  return !LLVMLinkModules2(module, library);
}

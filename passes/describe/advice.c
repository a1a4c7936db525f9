// A clause can name what the user's text reaches by subscripts and members alone: not through a
// call, as of a C++ operator, nor through a pointer that the loop computes. The host shows which it
// is, as it still has one getelementptr for each subscript and member.
#include "passes/describe/advice.h"

// The address that the host stores to at an instruction's place in the source, or null.
static LLVMValueRef find_address(const struct nest *nest, LLVMValueRef instruction) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
  EACH_BLOCK (block, nest->host)
    EACH_INSTRUCTION (store, block)
      if (opcode_of(store) == LLVMStore && LLVMInstructionGetDebugLoc(store) == location)
        return ir_address(store);
  return NULL;
}

// The first or the last bracket that is within no other, or null.
static const char *find_subscript(const char *text, bool last) {
  const char *found = NULL;
  for (int depth = 0; *text; text++) {
    found = *text == '[' && !depth && (last || !found) ? text : found;
    depth += (*text == '[' || *text == '(') - (*text == ']' || *text == ')');
  }
  return found;
}

// Whether the address is what `selectors`, as "[j][c].x", make of something that has a name.
static bool has_named_base(LLVMValueRef address, const char *selectors) {
  for (int depth = 0; address && *selectors; selectors++) {
    if (!depth && (*selectors == '[' || *selectors == '.'))
      address = is_offset(address) ? operand(address, 0) : NULL;
    depth += (*selectors == '[') - (*selectors == ']');
  }
  return address && opcode_of(address) != LLVMGetElementPtr && opcode_of(address) != LLVMCall &&
         opcode_of(address) != LLVMInvoke;
}

static const char *print_section(const struct nest *nest, char sign, const char *name,
                                 const char *subscript) {
  return arena_print(nest->arena, "reduction(%c : %.*s[:])", sign, (int)(subscript - name), name);
}

const char *advice_for_array(const struct nest *nest, char sign, LLVMValueRef store) {
  const char *name = spell(nest, store, SPELL_WRITE);
  const char *subscript = name ? find_subscript(name, false) : NULL;
  if (subscript && has_named_base(find_address(nest, store), subscript))
    return print_section(nest, sign, name, subscript);
  return arena_print(
      nest->arena, "a plain pointer p to the array, which the loop uses, and reduction(%c : p[:])",
      sign);
}

const char *advice_for_scalar(const struct nest *nest, char sign, LLVMValueRef update,
                              const char *name, bool is_one_of_several) {
  LLVMValueRef address = find_address(nest, update);
  while (address && is_offset(address))
    address = operand(address, 0);
  if (!name || (address && ir_callee(address) && !LLVMIsAIntrinsicInst(address)))
    return arena_print(nest->arena, "a local variable v for it, and reduction(%c : v)", sign);
  const char *subscript = is_one_of_several ? find_subscript(name, true) : NULL;
  return subscript ? print_section(nest, sign, name, subscript)
                   : arena_print(nest->arena, "reduction(%c : %s)", sign, name);
}

// With m a power of two above c, (a + b) ^ c is a + (b ^ c) if m divides a. Here `a` is the origin,
// less its remainder, and what the outer loops add. A store may assume that m divides the latter,
// since otherwise its rows could meet; a load needs no such thing, and stays as it is.
#include "passes/describe/swapped.h"

#include "passes/normalise/traps.h"

enum { LARGEST_MASK = 63, LONGEST_WAY = 8 };

// Whether a value goes into the address of an access of this kind.
static bool leads_to(LLVMValueRef value, LLVMOpcode access, int depth) {
  EACH_USER (user, value) {
    LLVMOpcode opcode = opcode_of(user);
    bool derives = opcode == LLVMAdd || opcode == LLVMMul || opcode == LLVMIntToPtr;
    if (derives ? depth < LONGEST_WAY && leads_to(user, access, depth + 1)
                : opcode == access && ir_address(user) == value)
      return true;
  }
  return false;
}

// A row pointer may be loaded again at each point.
static bool varies_in(const struct loop *loop, LLVMValueRef value, int depth) {
  if (!LLVMIsAInstruction(value) || !flow_contains(loop->flow, block_of(value)))
    return false;
  bool varies = LLVMIsAPHINode(value) || depth == LONGEST_WAY;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    varies = varies || varies_in(loop, operand(value, i), depth + 1);
  return varies;
}

static LLVMValueRef build_in_units(struct nest *nest, const struct form *form, int shift) {
  size_t bytes = sizeof *form + (size_t)form->count * sizeof *form->monomials;
  struct form *units = memcpy(NEW_ARRAY(nest->arena, char, bytes), form, bytes);
  for (int i = 0; i < units->count; i++)
    units->monomials[i].coefficient >>= shift;
  return form_build(nest->builder, units, ir_same_value, NULL);
}

// `word` is the exclusive-or, or its extension.
static void rewrite(struct nest *nest, LLVMValueRef word, LLVMValueRef flip) {
  LLVMBuilderRef ir = nest->builder;
  const struct loop *loop = nest_loop_of(nest, block_of(flip));
  int64_t mask = constant_of(operand(flip, 1));
  int64_t low_bits = (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)mask));
  build_before(ir, word);
  struct forms forms = {.arena = nest->arena, .entry = nest->forms.entry};
  fit_list fits = {0};
  const struct form *whole = form_of(
      &forms,
      word == flip ? operand(flip, 0)
                   : LLVMBuildCast(ir, opcode_of(word), operand(flip, 0), LLVMTypeOf(word), ""),
      &fits);
  const struct form *origin = form_factor(&forms, whole, NULL), *rows = form_constant(&forms, 0);
  for (int i = 0; i < whole->count; i++) {
    LLVMValueRef variable = whole->monomials[i].variable;
    if (variable && !varies_in(loop, variable, 0) && is_zero(form_part(&forms, rows, variable)))
      rows = form_add(&forms, rows, 1, form_part(&forms, whole, variable));
  }
  const struct form *along = form_add(&forms, form_add(&forms, whole, -1, origin), -1, rows);
  bool is_aligned = true;
  for (int i = 0; i < rows->count; i++)
    is_aligned &= !(rows->monomials[i].coefficient & low_bits);
  if (fits.count || is_zero(along) ||
      !(leads_to(word, LLVMStore, 0) || (is_aligned && leads_to(word, LLVMLoad, 0))))
    return;

  build_before(ir, terminator_of(forms.entry));
  LLVMValueRef start = form_build(ir, origin, ir_same_value, NULL);
  int64_t bits = mask; // the term counts in the greatest unit that it can
  for (int i = 0; i < along->count; i++)
    bits |= along->monomials[i].coefficient;
  int shift = __builtin_ctzll((uint64_t)bits);
  LLVMValueRef remainder = build_op_constant(ir, LLVMAnd, start, low_bits >> shift << shift);
  LLVMValueRef skipped = build_op_constant(ir, LLVMLShr, remainder, shift);
  build_before(ir, word);
  LLVMValueRef row = form_build(ir, rows, ir_same_value, NULL);
  if (!is_aligned)
    traps_build_marker(ir, LLVMBuildIsNull(ir, build_op_constant(ir, LLVMAnd, row, low_bits), ""),
                       ALIGNED_INDEX);
  LLVMValueRef place = build_op(ir, LLVMAdd, skipped, build_in_units(nest, along, shift));
  LLVMValueRef first = build_op(ir, LLVMAdd, build_op(ir, LLVMSub, start, remainder), row);
  place = build_op_constant(ir, LLVMXor, place, mask >> shift);
  LLVMReplaceAllUsesWith(
      word, build_op(ir, LLVMAdd, first, build_op_constant(ir, LLVMMul, place, 1 << shift)));
}

void swapped_rewrite(struct nest *nest) {
  value_list instructions = ir_instructions(nest->arena, nest->body);
  EACH (word, instructions) {
    LLVMValueRef flip =
        opcode_of(word) == LLVMSExt || opcode_of(word) == LLVMZExt ? operand(word, 0) : word;
    if (opcode_of(flip) == LLVMXor && is_small_constant(operand(flip, 1)) && bits_of(word) == 64 &&
        constant_of(operand(flip, 1)) > 0 && constant_of(operand(flip, 1)) <= LARGEST_MASK &&
        nest_loop_of(nest, block_of(flip)) &&
        nest_loop_of(nest, block_of(flip)) == nest_loop_of(nest, block_of(word)))
      rewrite(nest, word, flip);
  }
}

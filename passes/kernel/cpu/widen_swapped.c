// The lanes of `row[x ^ 3]` take whole words, whose elements a shuffle puts in order. A load that
// starts inside a word shifts two such vectors together. It reads all of each word that it needs,
// which cannot fault if the words are aligned.
#include "passes/kernel/cpu/widener.h"
#include "targets/ir/lines.h"

static LLVMValueRef flipped(const struct widener *widener, LLVMValueRef vector, int flip) {
  LLVMValueRef lanes[widener->width];
  for (int i = 0; i < (int)widener->width; i++)
    lanes[i] = build_int(widener->ir, i ^ flip);
  return LLVMBuildShuffleVector(widener->ir, vector, vector, LLVMConstVector(lanes, widener->width),
                                "");
}

static void finish_access(const struct access *access, LLVMValueRef copy) {
  LLVMSetAlignment(copy, 1);
  lines_note(copy, LLVMInstructionGetDebugLoc(access->instruction));
}

// `skipped` is the number of elements in the first word before the first lane's.
static LLVMValueRef load_words(const struct widener *widener, const struct access *access,
                               LLVMValueRef pointer, LLVMValueRef skipped, int flip) {
  LLVMBuilderRef ir = widener->ir;
  int elements = widening_word(flip);
  LLVMTypeRef type = wide_type(widener, access->type);
  LLVMTypeRef word = LLVMIntTypeInContext(build_context(ir), 8 * elements * access->size);
  struct widener words = *widener;
  words.width /= elements;
  LLVMValueRef step =
      LLVMBuildSelect(ir, LLVMBuildIsNull(ir, skipped, ""), skipped, build_word(ir, elements), "");
  LLVMValueRef parts[2];
  for (int i = 0; i < 2; i++) {
    parts[i] =
        LLVMBuildLoad2(ir, type, i ? build_element(ir, access->type, pointer, step) : pointer, "");
    finish_access(access, parts[i]);
    parts[i] = LLVMBuildBitCast(ir, flipped(widener, parts[i], flip), wide_type(&words, word), "");
  }
  LLVMValueRef bits = build_op_constant(ir, LLVMMul, skipped, 8 * (int64_t)access->size);
  bits = wide_splat(&words, LLVMBuildTruncOrBitCast(ir, bits, word, ""));
  return LLVMBuildBitCast(ir, build_intrinsic(ir, "llvm.fshr", VALUES(parts[1], parts[0], bits)),
                          type, "");
}

void wide_try_swapped(const struct widener *widener, const struct access *access,
                      LLVMValueRef result, LLVMBasicBlockRef done) {
  LLVMBuilderRef ir = widener->ir;
  const struct wide_access *plan = &widener->plan->accesses[access->index];
  int elements = widening_word(plan->flip);
  if (widener->width % elements || widener->tail)
    return;
  LLVMValueRef term = copier_value(widener->copier, plan->looked_up.items[0].value);
  LLVMValueRef within = build_op_constant(ir, LLVMAnd, term, elements - 1);
  LLVMValueRef skipped = build_op_constant(ir, LLVMXor, within, plan->flip);
  LLVMValueRef pointer =
      build_element(ir, access->type, cpu_build_pointer(widener->builder, access, false),
                    LLVMBuildNeg(ir, within, ""));
  LLVMValueRef obstacle = access->is_write
                              ? skipped
                              : build_op_constant(ir, LLVMAnd, build_to_word(ir, pointer),
                                                  (int64_t)elements * access->size - 1);
  LLVMValueRef can = LLVMBuildIsNull(ir, obstacle, "");
  if (widener->mask) {
    LLVMValueRef is_full =
        build_compare(ir, LLVMIntEQ, wide_bits(widener, widener->mask), wide_bits(widener, NULL));
    can = LLVMBuildSelect(ir, is_full, can, is_full, "");
  }
  LLVMBasicBlockRef other = build_if(ir, can, "swapped");
  if (access->is_write) {
    LLVMValueRef stored = wide_vector(widener, operand(access->instruction, 0));
    finish_access(access, LLVMBuildStore(ir, flipped(widener, stored, plan->flip), pointer));
  } else {
    LLVMBuildStore(ir, load_words(widener, access, pointer, skipped, plan->flip), result);
  }
  LLVMBuildBr(ir, done);
  LLVMPositionBuilderAtEnd(ir, other);
}

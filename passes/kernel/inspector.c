// The inspector has one loop for each probe, which writes the probe's values along a line of
// points.
#include "passes/kernel/inspector.h"

#include "passes/kernel/evaluator.h"

#include <stddef.h>

enum parameter { INSPECTION, PROBE, COUNT, VALUES_OUT, PARAMETERS };

struct inspector {
  struct evaluator evaluator; // first, for its callbacks
  struct words *words;
  LLVMValueRef function;
  LLVMValueRef step; // along the line
  int line;
  LLVMBasicBlockRef before; // the loop
};

static LLVMValueRef load_member(const struct inspector *inspector, LLVMTypeRef type,
                                size_t offset) {
  LLVMBuilderRef ir = inspector->evaluator.copier.builder;
  return LLVMBuildLoad2(ir, type,
                        build_word_address(ir, LLVMGetParam(inspector->function, INSPECTION),
                                           offset / sizeof(int64_t)),
                        "");
}

static LLVMValueRef give(struct evaluator *evaluator, LLVMValueRef value) {
  struct inspector *inspector = (struct inspector *)evaluator;
  LLVMBuilderRef ir = evaluator->copier.builder;
  bool is_counter = form_is_counter(value);
  if (!is_counter && !nest_is_invariant(evaluator->nest, value))
    return NULL;
  int depth = is_counter ? nest_loop_of(evaluator->nest, block_of(value))->depth : STENCIL_NONE;
  LLVMBasicBlockRef here = LLVMGetInsertBlock(ir);
  build_before(ir, terminator_of(inspector->before));
  LLVMValueRef given =
      is_counter
          ? load_member(inspector, build_word_type(ir),
                        offsetof(struct stencil_inspection, counters) + depth * sizeof(int64_t))
          : build_load_value(ir, LLVMTypeOf(value),
                             load_member(inspector, build_pointer_type(ir),
                                         offsetof(struct stencil_inspection, words)),
                             words_for_value(inspector->words, value));
  LLVMPositionBuilderAtEnd(ir, here);
  return is_counter && depth == inspector->line ? LLVMBuildNSWAdd(ir, given, inspector->step, "")
                                                : given;
}

// An assert may be all that stands before a load.
static bool is_sure(struct evaluator *evaluator, LLVMValueRef load) {
  return nest_access(evaluator->nest, load)->always && evaluator->nest->asserts.count == 0;
}

static LLVMValueRef ask_runtime(struct evaluator *evaluator, LLVMValueRef address,
                                LLVMValueRef size) {
  const struct inspector *inspector = (struct inspector *)evaluator;
  LLVMBuilderRef ir = evaluator->copier.builder;
  LLVMTypeRef types[] = {build_pointer_type(ir), build_word_type(ir), build_word_type(ir)};
  LLVMValueRef arguments[] = {LLVMGetParam(inspector->function, INSPECTION), address, size};
  return LLVMBuildCall2(
      ir, LLVMFunctionType(build_int_type(ir), types, 3, false),
      load_member(inspector, types[0], offsetof(struct stencil_inspection, readable)), arguments, 3,
      "");
}

static void build_probe(struct inspector *inspector, struct nest *nest, const struct probe *probe) {
  LLVMBuilderRef ir = nest->builder;
  struct copier *copier = &inspector->evaluator.copier;
  evaluator_start(&inspector->evaluator, nest);
  inspector->line = probe->mask ? 31 - __builtin_clz(probe->mask) : STENCIL_NONE;
  inspector->before = LLVMGetInsertBlock(ir);
  struct built_loop loop =
      build_loop(ir, build_word(ir, 0), LLVMGetParam(inspector->function, COUNT), 1);
  inspector->step = loop.counter;

  LLVMValueRef value = build_word(ir, 0);
  if (probe->value) {
    value = LLVMBuildSExtOrBitCast(ir, copier_value(copier, probe->value), build_word_type(ir), "");
    // No address or count is near this, so its neighbour does as well.
    if (bits_of(probe->value) == 64 && opcode_of(probe->value) != LLVMPtrToInt)
      value = build_intrinsic(ir, "llvm.smax", VALUES(value, build_word(ir, STENCIL_ABSENT + 1)));
  }
  EACH (condition, probe->conditions) {
    LLVMValueRef choices[] = {build_word(ir, STENCIL_ABSENT), value};
    value = LLVMBuildSelect(ir, copier_value(copier, condition.value), choices[condition.holds],
                            choices[!condition.holds], "");
  }
  LLVMBuildStore(ir, value,
                 build_element(ir, build_word_type(ir),
                               LLVMGetParam(inspector->function, VALUES_OUT), loop.counter));
  build_loop_end(ir, loop);
  LLVMBuildRetVoid(ir);
}

LLVMValueRef inspector_build(struct nest *nest, struct kernels *kernels, const char *name) {
  LLVMBuilderRef ir = nest->builder;
  LLVMTypeRef types[PARAMETERS] = {build_pointer_type(ir), build_word_type(ir), build_word_type(ir),
                                   build_pointer_type(ir)};
  struct inspector inspector = {
      .evaluator = {.given = give, .is_sure = is_sure, .readable = ask_runtime},
      .words = &kernels->words,
      .function = build_new_function(nest->builder, kernels->cpu, name, NULL, PARAMETERS, types)};
  LLVMAddAttributeAtIndex(
      inspector.function, VALUES_OUT + 1,
      LLVMCreateEnumAttribute(build_context(ir), ir_attribute_kind("noalias"), 0));
  LLVMBasicBlockRef none = build_block(ir, "none");
  LLVMValueRef choice =
      LLVMBuildSwitch(ir, LLVMGetParam(inspector.function, PROBE), none, nest->probes.count);
  LLVMPositionBuilderAtEnd(ir, none);
  LLVMBuildRetVoid(ir);
  EACH (probe, nest->probes) {
    LLVMBasicBlockRef block = build_block(ir, "probe");
    LLVMAddCase(choice, build_word(ir, probe_at), block);
    LLVMPositionBuilderAtEnd(ir, block);
    build_probe(&inspector, nest, &probe);
  }
  return inspector.function;
}

// The inspector has one loop for each probe, which writes the probe's values along a line of
// points. It hands the questions of survey.h on to functions with the same parameters.
#include "passes/kernel/inspector.h"

#include "passes/describe/accesses.h"
#include "passes/kernel/bounds.h"
#include "passes/kernel/extremes.h"
#include "rt/abi/survey.h"
#include "targets/cpu/cpu.h"

#include <stddef.h>

enum parameter { INSPECTION, PROBE, COUNT, VALUES_OUT, PARAMETERS };
// For the sake of compile time. A scan is bound by memory, so wider vectors would gain little.
enum {
  MOST_BOUNDS = 96,
  MOST_SCANS = 32,
  MOST_SPARSE_SCANS = 4,
  WIDEST_SCAN = STENCIL_BASELINE + 1
};

struct inspector {
  struct evaluator evaluator;
  struct nest *nest;
  struct kernels *kernels;
  LLVMValueRef function, choice; // that is being built, and its switch on the probe
  LLVMValueRef step;             // along the line
  int line, narrowest_masked;
  LLVMBasicBlockRef before; // the probe's loops
};

static LLVMValueRef load_member(const struct inspector *inspector, LLVMTypeRef type,
                                size_t offset) {
  LLVMBuilderRef ir = inspector->nest->builder;
  return LLVMBuildLoad2(ir, type,
                        build_word_address(ir, LLVMGetParam(inspector->function, INSPECTION),
                                           offset / sizeof(int64_t)),
                        "");
}

static LLVMValueRef give(struct evaluator *evaluator, LLVMValueRef value) {
  struct inspector *inspector = evaluator->context;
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
                             words_for_value(&inspector->kernels->words, value));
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
  const struct inspector *inspector = evaluator->context;
  LLVMBuilderRef ir = evaluator->copier.builder;
  LLVMTypeRef types[] = {build_pointer_type(ir), build_word_type(ir), build_word_type(ir)};
  LLVMValueRef arguments[] = {LLVMGetParam(inspector->function, INSPECTION), address, size};
  return LLVMBuildCall2(
      ir, LLVMFunctionType(build_int_type(ir), types, 3, false),
      load_member(inspector, types[0], offsetof(struct stencil_inspection, readable)), arguments, 3,
      "");
}

static void start_function(struct inspector *inspector, const char *name) {
  LLVMBuilderRef ir = inspector->nest->builder;
  LLVMTypeRef types[PARAMETERS] = {build_pointer_type(ir), build_word_type(ir), build_word_type(ir),
                                   build_pointer_type(ir)};
  inspector->function =
      build_new_function(ir, inspector->kernels->cpu, name, NULL, PARAMETERS, types);
  LLVMAddAttributeAtIndex(
      inspector->function, VALUES_OUT + 1,
      LLVMCreateEnumAttribute(build_context(ir), ir_attribute_kind("noalias"), 0));
}

static void start_choice(struct inspector *inspector) {
  LLVMBuilderRef ir = inspector->nest->builder;
  LLVMBasicBlockRef none = build_block(ir, "none");
  inspector->choice = LLVMBuildSwitch(ir, LLVMGetParam(inspector->function, PROBE), none,
                                      inspector->nest->probes.count);
  LLVMPositionBuilderAtEnd(ir, none);
  LLVMBuildRetVoid(ir);
}

static void start_probe(struct inspector *inspector, int probe) {
  LLVMBuilderRef ir = inspector->nest->builder;
  inspector->before = build_block(ir, "probe");
  inspector->line = STENCIL_NONE;
  LLVMAddCase(inspector->choice, build_word(ir, probe), inspector->before);
  LLVMPositionBuilderAtEnd(ir, inspector->before);
  build_fall_into(ir, build_block(ir, "start"));
  evaluator_start(&inspector->evaluator, inspector->nest);
}

static void build_values(struct inspector *inspector, const struct probe *probe) {
  LLVMBuilderRef ir = inspector->nest->builder;
  struct copier *copier = &inspector->evaluator.copier;
  inspector->line = probe->mask ? 31 - __builtin_clz(probe->mask) : STENCIL_NONE;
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

#define SURVEY(inspector, member)                                                                  \
  build_word_address((inspector)->nest->builder, LLVMGetParam((inspector)->function, VALUES_OUT),  \
                     offsetof(struct stencil_survey, member) / sizeof(int64_t))

static void load_box(const struct inspector *inspector, uint32_t mask, struct interval *box) {
  LLVMBuilderRef ir = inspector->nest->builder;
  for (int depth = 0; mask >> depth; depth++) {
    box[depth].low =
        load_member(inspector, build_word_type(ir),
                    offsetof(struct stencil_inspection, counters) + depth * sizeof(int64_t));
    box[depth].high = build_load_word(ir, SURVEY(inspector, last), depth);
  }
}

static void answer(const struct inspector *inspector, struct interval values,
                   LLVMValueRef is_present) {
  LLVMBuilderRef ir = inspector->nest->builder;
  LLVMValueRef high =
      build_intrinsic(ir, "llvm.smax", VALUES(values.high, build_word(ir, STENCIL_ABSENT + 1)));
  high = LLVMBuildSelect(ir, is_present, high, build_word(ir, STENCIL_ABSENT), "");
  LLVMBuildStore(ir, values.low, SURVEY(inspector, low));
  LLVMBuildStore(ir, high, SURVEY(inspector, high));
  LLVMBuildRetVoid(ir);
}

// Bounds may be loose, so they are no use for rows, nor for where a nest writes. A small table is
// better read.
static bool wants_bounds(struct nest *nest, int probe) {
  if (nest->probes.items[probe].has_only_bounds)
    return true;
  bool wants = !nest->probes.items[probe].value;
  EACH (access, nest->accesses)
    EACH (term, access->split.terms) {
      if (term.probe == probe && (term.is_row || !accesses_avoids_stores(nest, access)))
        return false;
      wants |= term.probe == probe && !term.ranged;
    }
  const struct probe *entry = &nest->probes.items[probe];
  return wants && entry->mask &&
         (!entry->value || !entry->loads.count || probe_is_dense(nest, entry));
}

static void build_bounds(struct inspector *inspector, int index) {
  LLVMBuilderRef ir = inspector->nest->builder;
  const struct probe *probe = &inspector->nest->probes.items[index];
  struct interval box[STENCIL_MAX_DEPTH];
  load_box(inspector, probe->mask, box);
  struct bounds bounds = bounds_build(&inspector->evaluator, probe, box);
  LLVMValueRef everywhere = LLVMBuildZExt(ir, bounds.presence.high, build_word_type(ir), "");
  LLVMBuildStore(ir, everywhere, SURVEY(inspector, is_everywhere));
  LLVMBuildStore(ir, build_word(ir, bounds.narrows), SURVEY(inspector, narrows));
  answer(inspector, bounds.values, bounds.presence.low);
}

static void build_extremes(struct inspector *inspector, int probe) {
  struct interval box[STENCIL_MAX_DEPTH];
  load_box(inspector, inspector->nest->probes.items[probe].mask, box);
  struct interval all =
      extremes_build(&inspector->evaluator, probe, box, inspector->narrowest_masked);
  answer(inspector, all, build_compare(inspector->nest->builder, LLVMIntSLE, all.low, all.high));
}

typedef LIST(int) probe_list;

// Null if there are no probes.
static LLVMValueRef build_answers(struct inspector *inspector, const char *name, probe_list probes,
                                  void (*build)(struct inspector *, int probe),
                                  enum stencil_cpu_level level) {
  if (!probes.count)
    return NULL;
  inspector->narrowest_masked = cpu_level_of(inspector->nest->host, level)->narrowest_masked;
  start_function(inspector, name);
  ir_add_attribute(inspector->function, "noinline", 0);
  start_choice(inspector);
  EACH (probe, probes) {
    start_probe(inspector, probe);
    build(inspector, probe);
  }
  cpu_configure(inspector->function, inspector->nest->host, level);
  return inspector->function;
}

static void hand_on_if(const struct inspector *inspector, LLVMValueRef test,
                       LLVMValueRef function) {
  LLVMBuilderRef ir = inspector->nest->builder;
  LLVMValueRef arguments[PARAMETERS];
  LLVMGetParams(inspector->function, arguments);
  LLVMBasicBlockRef after = build_if(ir, test, "hand_on");
  if (function)
    LLVMBuildCall2(ir, LLVMGlobalGetValueType(function), function, arguments, PARAMETERS, "");
  LLVMBuildRetVoid(ir);
  LLVMPositionBuilderAtEnd(ir, after);
}

LLVMValueRef inspector_build(struct nest *nest, struct kernels *kernels, const char *name) {
  LLVMBuilderRef ir = nest->builder;
  struct inspector inspector = {.evaluator = {.given = give,
                                              .is_sure = is_sure,
                                              .readable = ask_runtime,
                                              .context = &inspector},
                                .nest = nest,
                                .kernels = kernels};
  probe_list bounded = {0}, scanned = {0};
  for (int probe = 0; probe < nest->probes.count; probe++) {
    if (bounded.count < MOST_BOUNDS && wants_bounds(nest, probe))
      PUSH(nest->arena, bounded, probe);
    bool is_dense = probe_is_dense(nest, &nest->probes.items[probe]);
    if (scanned.count < (is_dense ? MOST_SCANS : MOST_SPARSE_SCANS) && !nest->is_long &&
        extremes_suit(nest, probe))
      PUSH(nest->arena, scanned, probe);
  }
  LLVMValueRef bounds =
      build_answers(&inspector, "bounds", bounded, build_bounds, STENCIL_BASELINE);
  LLVMValueRef extremes =
      build_answers(&inspector, "extremes", scanned, build_extremes, STENCIL_BASELINE);
  LLVMValueRef wide = NULL;
  if ((int)nest->options->widest >= WIDEST_SCAN && !cpu_host_has(nest->host, (int)WIDEST_SCAN))
    wide = build_answers(&inspector, "wide_extremes", scanned, build_extremes, (int)WIDEST_SCAN);

  start_function(&inspector, name);
  LLVMValueRef count = LLVMGetParam(inspector.function, COUNT);
  LLVMBasicBlockRef values =
      build_if(ir, build_compare(ir, LLVMIntSLT, count, build_word(ir, 0)), "question");
  hand_on_if(&inspector, build_compare(ir, LLVMIntEQ, count, build_word(ir, STENCIL_ASK_BOUNDS)),
             bounds);
  if (wide) {
    LLVMValueRef level = build_load_word(ir, SURVEY(&inspector, level), 0);
    hand_on_if(&inspector, build_compare(ir, LLVMIntSGE, level, build_word(ir, WIDEST_SCAN)), wide);
  }
  hand_on_if(&inspector, build_truth(ir, true), extremes);
  build_fall_into(ir, values);
  start_choice(&inspector);
  EACH (probe, nest->probes) {
    if (probe.has_only_bounds)
      continue;
    start_probe(&inspector, probe_at);
    build_values(&inspector, &probe);
  }
  return inspector.function;
}

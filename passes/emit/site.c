#include "passes/emit/site.h"

#include "passes/emit/verify_calls.h"
#include "passes/emit/work.h"
#include "passes/host/deliveries.h"
#include "passes/host/effects.h"
#include "passes/host/host.h"
#include "passes/host/sync_calls.h"
#include "passes/kernel/evaluator.h"
#include "passes/kernel/result_state.h"
#include "passes/normalise/cold_paths.h"
#include "passes/normalise/errors.h"
#include "passes/support/bridge.h"

#include <errno.h>

struct launcher {
  struct evaluator evaluator; // first, for its callbacks
  struct nest *nest;
  LLVMBuilderRef ir;
  LLVMValueRef function, descriptor, words;
  int entered; // how many loops of the band are known to have an iteration
};

static LLVMValueRef give(struct evaluator *evaluator, LLVMValueRef value) {
  (void)evaluator;
  return LLVMIsAInstruction(value) ? NULL : value;
}

static bool is_sure(struct evaluator *evaluator, LLVMValueRef cell) {
  int depth = ir_tag(cell, SURE_TAG);
  return depth >= 0 && depth <= ((struct launcher *)evaluator)->entered;
}

static LLVMValueRef ask_runtime(struct evaluator *evaluator, LLVMValueRef address,
                                LLVMValueRef size) {
  LLVMBuilderRef ir = evaluator->copier.builder;
  return build_call(ir, STENCIL_PREFIX "readable", build_int_type(ir), VALUES(address, size));
}

static LLVMValueRef value_of(struct launcher *launcher, LLVMValueRef value) {
  return copier_value(&launcher->evaluator.copier, value);
}

static LLVMValueRef clause_parameter(const struct launcher *launcher, int index) {
  return LLVMGetParam(launcher->function, launcher->nest->inputs.count + index);
}

static void return_if(LLVMBuilderRef ir, LLVMValueRef condition, LLVMValueRef outcome) {
  LLVMBasicBlockRef after = build_if(ir, condition, "original");
  LLVMBuildRet(ir, outcome);
  LLVMPositionBuilderAtEnd(ir, after);
}

// Whether the original loop does nothing but count, if the next loop of the band is empty.
static bool is_idle_when_empty(const struct launcher *launcher) {
  const struct nest *nest = launcher->nest;
  EACH (access, nest->accesses)
    if (access->loop->depth < launcher->entered)
      return false;
  EACH (cell, nest->cells)
    if (ir_calls(cell, WRITE_BACK_MARKER))
      return false;
  return !nest->outputs.count && !nest->failures.count && !cold_paths_are_in(nest);
}

static LLVMValueRef load_setting(LLVMBuilderRef ir, LLVMValueRef variable) {
  LLVMValueRef value = LLVMBuildLoad2(ir, build_word_type(ir), variable, "");
  LLVMSetOrdering(value, LLVMAtomicOrderingMonotonic);
  return value;
}

static void return_if_tiny(const struct launcher *launcher, LLVMValueRef work) {
  LLVMBuilderRef ir = launcher->ir;
  LLVMValueRef is_tiny =
      build_compare(ir, LLVMIntSLT, work, load_setting(ir, launcher->nest->variable));
  return_if(ir, build_op(ir, LLVMAnd, is_tiny, LLVMBuildNot(ir, sync_is_pending(ir), "")),
            build_word(ir, STENCIL_RUN_ORIGINAL));
}

static void skip_if(const struct launcher *launcher, LLVMValueRef condition,
                    enum stencil_skip why) {
  LLVMBuilderRef ir = launcher->ir;
  LLVMBasicBlockRef after = build_if(ir, condition, "skip");
  if (why == STENCIL_EMPTY || why == STENCIL_IF_FALSE)
    return_if_tiny(launcher, build_word(ir, 0));
  if (why != STENCIL_EMPTY || !is_idle_when_empty(launcher))
    sync_release(ir, STENCIL_EVERYTHING, "");
  LLVMBuildRet(ir, build_call(ir, STENCIL_PREFIX "skip", build_word_type(ir),
                              VALUES(launcher->descriptor, build_word(ir, why))));
  LLVMPositionBuilderAtEnd(ir, after);
}

// The site computes what is invariant even if the loop would not. That must not trap, nor call a
// function of the program's own.
static void ask_before_arithmetic(struct evaluator *evaluator) {
  struct launcher *launcher = (struct launcher *)evaluator;
  LLVMBuilderRef ir = launcher->ir;
  evaluator->before_arithmetic = NULL;
  LLVMValueRef may = build_call(ir, STENCIL_PREFIX "may_compute", build_int_type(ir),
                                VALUES(launcher->descriptor));
  skip_if(launcher, LLVMBuildIsNull(ir, may, ""), STENCIL_MAY_NOT_COMPUTE);
}

// A marker that depends on the point is that of a square root.
static void skip_if_errors_differ(struct launcher *launcher) {
  const struct nest *nest = launcher->nest;
  LLVMBuilderRef ir = launcher->ir;
  bool has_moved_call = false;
  EACH (marker, nest->errors)
    has_moved_call |= !nest->orders_errors && ir_calls(operand(marker, 0), CODE_MARKER);
  if (!has_moved_call || nest->errors.count == 1)
    return;
  LLVMValueRef all = build_int(ir, 0);
  EACH (marker, nest->errors) {
    LLVMValueRef code = operand(marker, 0);
    code = nest_is_invariant(nest, code) ? value_of(launcher, code) : build_int(ir, EDOM);
    all = build_op(ir, LLVMOr, all, code);
  }
  skip_if(launcher, build_compare(ir, LLVMIntEQ, all, build_int(ir, EDOM | ERANGE)),
          STENCIL_MIXED_ERRORS);
}

LLVMValueRef site_load_setting(LLVMBuilderRef ir, const char *name) {
  LLVMValueRef variable = LLVMGetNamedGlobal(build_module(ir), name);
  if (!variable)
    variable = LLVMAddGlobal(build_module(ir), build_word_type(ir), name);
  return load_setting(ir, variable);
}

// Returns early if there is nothing to launch, or so little that even asking would show.
static LLVMValueRef build_early_returns(struct launcher *launcher) {
  const struct nest *nest = launcher->nest;
  LLVMBuilderRef ir = launcher->ir;
  if (nest->clauses->condition)
    skip_if(launcher, LLVMBuildIsNull(ir, clause_parameter(launcher, 0), ""), STENCIL_IF_FALSE);
  for (; launcher->entered < nest->band; launcher->entered++) {
    LLVMValueRef count =
        work_build_count(&launcher->evaluator, nest->loops.items[launcher->entered]);
    skip_if(launcher, build_compare(ir, LLVMIntSLE, count, build_word(ir, 0)), STENCIL_EMPTY);
  }
  LLVMValueRef work = work_build(&launcher->evaluator);
  if (!nest->clauses->device)
    return_if_tiny(launcher, work);
  return work;
}

static void store_words(struct launcher *launcher, const struct words *words) {
  const struct nest *nest = launcher->nest;
  EACH (word, words->items) {
    LLVMValueRef value =
        word.loop    ? work_build_count(&launcher->evaluator, word.loop)
        : word.value ? value_of(launcher, word.value)
                     : form_build(launcher->ir, word.form, copier_callback, &launcher->evaluator);
    build_store_value(launcher->ir, LLVMBuildFreeze(launcher->ir, value, ""), launcher->words,
                      word.index);
  }
  struct partial *state = result_state_identity(nest);
  EACH (result, nest->results)
    if (result->phi)
      state[result_at].value = LLVMBuildFreeze(
          launcher->ir, value_of(launcher, ir_incoming(result->phi, nest_root(nest)->preheader)),
          "");
  result_state_store(nest, state, launcher->words, words->count);
}

static void report_failures(const struct launcher *launcher, LLVMValueRef failed) {
  LLVMBuilderRef ir = launcher->ir;
  EACH (call, launcher->nest->failures) {
    LLVMValueRef number = LLVMConstInt(LLVMTypeOf(failed), call_at + 1, false);
    LLVMBasicBlockRef after = build_if(ir, build_compare(ir, LLVMIntEQ, failed, number), "failed");
    LLVMValueRef copy = bridge_clone(call);
    LLVMInsertIntoBuilder(ir, copy);
    bridge_drop_metadata(copy);
    LLVMBuildUnreachable(ir);
    LLVMPositionBuilderAtEnd(ir, after);
  }
}

// The loop may not have stored to the cell at all, and then it may not be writable.
static void write_back(struct launcher *launcher, LLVMValueRef marker, LLVMValueRef is_late) {
  LLVMBuilderRef ir = launcher->ir;
  LLVMValueRef pointer = value_of(launcher, operand(marker, 0));
  LLVMValueRef final = value_of(launcher, operand(marker, 1));
  int count = build_words_for(ir, LLVMTypeOf(final));
  LLVMValueRef both = build_variable(ir, LLVMArrayType2(build_word_type(ir), 2 * count), "both");
  build_store_value(ir, LLVMBuildFreeze(ir, final, ""), both, 0);
  build_store_value(ir, LLVMBuildFreeze(ir, value_of(launcher, operand(marker, 2)), ""), both,
                    count);
  LLVMValueRef difference = build_word(ir, 0);
  for (int i = 0; i < count; i++) {
    LLVMValueRef now = build_load_word(ir, both, i);
    difference = build_op(ir, LLVMOr, difference,
                          build_op(ir, LLVMXor, now, build_load_word(ir, both, count + i)));
  }
  // What a variable holds before its first store may be anything, even the final value.
  LLVMValueRef sure = build_truth(ir, ir_tag(marker, SURE_TAG) >= 0);
  LLVMValueRef stores = build_op(ir, LLVMOr, sure, LLVMBuildIsNotNull(ir, difference, ""));
  if (is_late)
    stores = build_op(ir, LLVMAnd, stores, LLVMBuildNot(ir, is_late, ""));
  LLVMBasicBlockRef after = build_if(ir, stores, "write_back");
  sync_touch_value(ir, pointer, LLVMTypeOf(final), true);
  LLVMSetAlignment(LLVMBuildStore(ir, final, pointer), 1);
  build_fall_into(ir, after);
}

// They follow the outputs, if the nest may wait.
enum late_parameter { SLOTS, IS_LATE, LATE_PARAMETERS };

static LLVMValueRef late_parameter(const struct launcher *launcher, enum late_parameter which) {
  return clause_parameter(launcher, 2 + launcher->nest->outputs.count + (int)which);
}

// `first` is the word after the state. The outputs of the launch before are dead by now.
static void store_deliveries(struct launcher *launcher, int first) {
  LLVMBuilderRef ir = launcher->ir;
  build_store_value(ir, build_word(ir, 0), launcher->words, first);
  EACH (delivery, launcher->nest->deliveries) {
    bool is_output = delivery.output != STENCIL_NONE;
    LLVMValueRef place = is_output ? build_word_address(ir, late_parameter(launcher, SLOTS),
                                                        SLOT_WORDS * delivery_at)
                                   : value_of(launcher, operand(delivery.marker, 0));
    sync_touch_value(ir, place, delivery.result->type, is_output ? STENCIL_ENDS : STENCIL_WRITES);
    build_store_value(ir, place, launcher->words, first + 1 + delivery_at);
  }
}

static bool is_delivered(const struct nest *nest, LLVMValueRef marker) {
  EACH (delivery, nest->deliveries)
    if (delivery.marker == marker)
      return true;
  return false;
}

// Host code may scale it, and take its root.
static LLVMValueRef stand_in(LLVMValueRef value) {
  return is_integer(value) || is_pointer(value) || kind_of(value) == LLVMVectorTypeKind ||
                 kind_of(value) == LLVMStructTypeKind || kind_of(value) == LLVMArrayTypeKind
             ? value
             : LLVMConstReal(LLVMTypeOf(value), 1);
}

// Does what the body does after its loop.
static void hand_over(struct launcher *launcher, int state_first, LLVMValueRef outcome) {
  const struct nest *nest = launcher->nest;
  struct copier *copier = &launcher->evaluator.copier;
  const struct partial *state = result_state_load(nest, launcher->words, state_first);
  copier_set(copier, nest_root(nest)->counter, value_of(launcher, nest_root(nest)->count));
  EACH (settled, nest->settled)
    copier_set(copier, settled.phi, value_of(launcher, settled.value));
  EACH (result, nest->results) {
    if (result->phi)
      copier_set(copier, result->phi, state[result_at].value);
    else
      report_failures(launcher, state[result_at].value);
  }
  LLVMValueRef is_late = NULL;
  if (nest->may_wait) {
    is_late = LLVMBuildIsNotNull(
        launcher->ir,
        build_load_word(launcher->ir, launcher->words, state_first + nest->state_words), "");
    LLVMBuildStore(launcher->ir, is_late, late_parameter(launcher, IS_LATE));
  }
  for (int i = 0; i < flow_block_count(nest->flow); i++)
    EACH_INSTRUCTION (marker, flow_block(nest->flow, i)) {
      if (ir_calls(marker, WRITE_BACK_MARKER)) {
        write_back(launcher, marker, is_delivered(nest, marker) ? is_late : NULL);
      } else if (ir_calls(marker, OUTPUT_MARKER)) {
        LLVMValueRef value = value_of(launcher, operand(marker, 1));
        if (is_delivered(nest, marker))
          value = LLVMBuildSelect(launcher->ir, is_late, stand_in(value), value, "");
        int index = (int)constant_of(operand(marker, 0));
        LLVMBuildStore(launcher->ir, value, clause_parameter(launcher, 2 + index));
        verify_build_output(launcher->ir, outcome, nest->output_names[index], value);
      }
    }
  verify_build_rewind(launcher->ir, outcome);
}

static void start_launcher(struct launcher *launcher) {
  struct nest *nest = launcher->nest;
  int count = nest->inputs.count + 2 + nest->outputs.count + nest->may_wait * LATE_PARAMETERS;
  LLVMTypeRef *types = NEW_ARRAY(nest->arena, LLVMTypeRef, count);
  for (int i = 0; i < count; i++)
    types[i] = i < nest->inputs.count    ? LLVMTypeOf(nest->inputs.items[i].value)
               : i == nest->inputs.count ? build_int_type(launcher->ir)
                                         : build_pointer_type(launcher->ir);
  launcher->function = build_helper(launcher->ir, nest->module,
                                    arena_print(nest->arena, "%s.launch", nest->host_name),
                                    build_word_type(launcher->ir), count, types);
  ir_set_string_attribute(launcher->function, OWN_MARK, "");
  ir_set_string_attribute(launcher->function, LAUNCHER_MARK, "");
  ir_set_string_attribute(
      launcher->function, CAUSE_MARK,
      arena_print(nest->arena, "%s:%u: a nest needs a variable that a launch writes, or is skipped",
                  location_file(nest->arena, nest->location), location_line(nest->location)));
  // The tests for tiny work belong in the host, and both must agree on how vectors are passed.
  if (!ir_has_attribute(nest->host, "optnone"))
    ir_add_attribute(launcher->function, "inlinehint", 0);
  bridge_copy_target(launcher->function, nest->host);
  evaluator_start(&launcher->evaluator, nest);
  for (int i = 0; i < nest->inputs.count; i++)
    copier_set(&launcher->evaluator.copier, LLVMGetParam(nest->body, i),
               LLVMGetParam(launcher->function, i));
}

void site_build(struct nest *nest, const struct kernels *kernels, LLVMValueRef descriptor) {
  LLVMBuilderRef ir = nest->builder;
  struct launcher launcher = {.evaluator = {.given = give,
                                            .is_sure = is_sure,
                                            .readable = ask_runtime,
                                            .before_arithmetic = ask_before_arithmetic,
                                            .on_host = true,
                                            .shares_page = true},
                              .nest = nest,
                              .ir = ir,
                              .descriptor = descriptor};
  start_launcher(&launcher);
  LLVMValueRef work = build_early_returns(&launcher);
  int state_end = kernels->words.count + nest->state_words;
  launcher.words = build_variable(
      ir, LLVMArrayType2(build_word_type(ir), state_end + nest->may_wait + nest->deliveries.count),
      "words");
  skip_if_errors_differ(&launcher);
  store_words(&launcher, &kernels->words);
  if (nest->may_wait)
    store_deliveries(&launcher, state_end);
  launcher.evaluator.before_arithmetic = NULL;
  LLVMValueRef outcome =
      build_call(ir, STENCIL_PREFIX "launch", build_word_type(ir),
                 VALUES(descriptor, launcher.words, work, clause_parameter(&launcher, 1)));
  return_if(ir, LLVMBuildIsNull(ir, build_op_constant(ir, LLVMAnd, outcome, STENCIL_DONE), ""),
            outcome);
  verify_name_outputs(nest);
  hand_over(&launcher, kernels->words.count, outcome);
  LLVMBuildRet(ir, outcome);
  nest->launcher = launcher.function;
}

static void add_late_arguments(struct nest *nest, value_list *arguments) {
  LLVMBuilderRef ir = nest->builder;
  EACH (delivery, nest->deliveries)
    if (delivery.output != STENCIL_NONE && !nest->slots)
      nest->slots = build_variable(
          ir, LLVMArrayType2(build_word_type(ir), (uint64_t)SLOT_WORDS * nest->deliveries.count),
          "slots");
  PUSH(nest->arena, *arguments, nest->slots ? nest->slots : LLVMConstNull(build_pointer_type(ir)));
  PUSH(nest->arena, *arguments, build_variable(ir, LLVMTypeOf(build_truth(ir, true)), "is_late"));
  ir_set_tag(arguments->items[arguments->count - 1], OWN_MARK, 1);
}

// The builder is at the end of the block after a launch.
static void add_late_flag(struct nest *nest, LLVMValueRef variable) {
  LLVMBuilderRef ir = nest->builder;
  LLVMBasicBlockRef done = LLVMGetInsertBlock(ir);
  LLVMValueRef flag = build_load_variable(ir, variable), output = nest->outputs.items[0];
  LLVMPositionBuilderBefore(ir, output);
  nest->is_late = LLVMBuildPhi(ir, LLVMTypeOf(flag), "is_late");
  for (unsigned i = 0; i < LLVMCountIncoming(output); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(output, i);
    ir_add_incoming(nest->is_late, from == done ? flag : build_truth(ir, false), from);
  }
  LLVMPositionBuilderAtEnd(ir, done);
}

void site_insert(struct nest *nest) {
  LLVMValueRef launcher = nest->launcher;
  if (!launcher)
    return;
  LLVMBuilderRef ir = nest->builder;
  LLVMBasicBlockRef original = bridge_split_block(terminator_of(nest->host_preheader));
  LLVMInstructionEraseFromParent(terminator_of(nest->host_preheader));
  LLVMPositionBuilderAtEnd(ir, nest->host_preheader);
  LLVMSetCurrentDebugLocation2(ir, nest->location);

  const struct clauses *clauses = nest->clauses;
  value_list arguments = {0};
  EACH (input, nest->inputs)
    PUSH(nest->arena, arguments, input.value);
  PUSH(nest->arena, arguments, clauses->condition ? clauses->condition : build_int(ir, 1));
  PUSH(nest->arena, arguments,
       clauses->device ? clauses->device : LLVMConstNull(build_pointer_type(ir)));
  EACH (phi, nest->outputs) {
    PUSH(nest->arena, arguments, build_variable(ir, LLVMTypeOf(phi), "output"));
    ir_set_tag(arguments.items[arguments.count - 1], OWN_MARK, 1);
  }
  if (nest->may_wait)
    add_late_arguments(nest, &arguments);
  LLVMValueRef outcome = nest->call = LLVMBuildCall2(ir, LLVMGlobalGetValueType(launcher), launcher,
                                                     arguments.items, arguments.count, "");

  LLVMBasicBlockRef done = build_block(ir, "launched");
  LLVMBuildCondBr(ir, build_compare(ir, LLVMIntEQ, outcome, build_word(ir, STENCIL_DONE)), done,
                  original);
  LLVMPositionBuilderAtEnd(ir, done);
  EACH (phi, nest->outputs)
    ir_add_incoming(
        phi,
        LLVMBuildLoad2(ir, LLVMTypeOf(phi), arguments.items[nest->inputs.count + 2 + phi_at], ""),
        done);
  if (nest->slots)
    add_late_flag(nest, arguments.items[arguments.count - 1]);
  LLVMBuildBr(ir, nest->host_exit);

  LLVMPositionBuilderBefore(ir, ir_after_phis(LLVMGetFirstInstruction(nest->host_exit)));
  LLVMSetCurrentDebugLocation2(ir, nest->location);
  EACH (phi, nest->outputs)
    verify_build_output(ir, outcome, nest->output_names[phi_at], phi);
  verify_build_finish(ir, outcome);
  EACH (block, nest->host_blocks)
    EACH_INSTRUCTION (instruction, block)
      ir_set_tag(instruction, ORIGINAL_TAG, 1);
}

// An iteration starts with an *echo* of each of the few before it: a copy without effects, which
// runs if there was such an iteration. LLVM then deletes what the variables do not need of them.
// Whatever an echo cannot know is a placeholder, so all is well if none of those is left.
#include "passes/normalise/sliding.h"

#include "passes/normalise/errors.h"
#include "passes/normalise/maths.h"
#include "passes/support/bridge.h"
#include "passes/support/copier.h"

#define UNKNOWN_MARKER MARKER_PREFIX ".unknown"
#define ECHO_TAG "stencil.echo"

enum { LONGEST_LAG = 16, MOST_INSTRUCTIONS = 20000 };

struct slider {
  struct nest *nest;
  struct flow_loop *root;
  LLVMBasicBlockRef preheader, header, latch;
  LLVMValueRef counter;
  block_list blocks;    // but the header
  struct map lags;      // of the header's phis, plus one
  value_list sliding;   // those that have one
  struct map written;   // objects
  value_list variables; // of the body, whose stores an echo leaves out
  int size, error_sources;
};

// How many iterations back the sources of a phi lie; more than LONGEST_LAG if it feeds itself.
static intptr_t lag_of(struct slider *slider, LLVMValueRef phi) {
  struct arena *arena = slider->nest->arena;
  if (map_get(&slider->lags, phi))
    return (intptr_t)map_get(&slider->lags, phi) - 1;
  map_put(arena, &slider->lags, phi, (void *)(LONGEST_LAG + 2));
  intptr_t lag = 1;
  value_list sources = {0};
  struct map seen = {0};
  PUSH(arena, sources, ir_incoming(phi, slider->latch));
  EACH (source, sources) {
    if (!LLVMIsAInstruction(source) || !flow_contains(slider->root, block_of(source)) ||
        source == slider->counter || map_get(&seen, source))
      continue;
    map_put(arena, &seen, source, source);
    bool is_carried = block_of(source) == slider->header && LLVMIsAPHINode(source);
    if (is_carried && lag_of(slider, source) >= lag)
      lag = lag_of(slider, source) + 1;
    for (int i = 0; !is_carried && i < LLVMGetNumOperands(source); i++)
      PUSH(arena, sources, operand(source, i));
  }
  map_put(arena, &slider->lags, phi, (void *)(lag + 1));
  return lag;
}

static bool is_used_inside(const struct slider *slider, LLVMValueRef phi) {
  EACH_USER (user, phi)
    if (flow_contains(slider->root, block_of(user)))
      return true;
  return false;
}

static void survey(struct slider *slider, const struct flow *flow) {
  struct arena *arena = slider->nest->arena;
  EACH_INSTRUCTION (variable, flow_block(flow, 0))
    if (opcode_of(variable) == LLVMAlloca ||
        (is_offset(variable) && LLVMIsAAllocaInst(bridge_underlying_object(variable))))
      PUSH(arena, slider->variables, variable);
  for (int i = 0; i < flow_block_count(flow); i++) {
    LLVMBasicBlockRef block = flow_block(flow, i);
    if (block == slider->header || !flow_contains(slider->root, block))
      continue;
    PUSH(arena, slider->blocks, block);
    EACH_INSTRUCTION (instruction, block) {
      slider->size++;
      slider->error_sources += errors_is_source(slider->nest, instruction);
      if (opcode_of(instruction) == LLVMStore)
        map_put(arena, &slider->written, bridge_underlying_object(ir_address(instruction)), block);
    }
  }
}

static LLVMValueRef build_unknown(const struct slider *slider, LLVMValueRef like) {
  char *type = LLVMPrintTypeToString(LLVMTypeOf(like));
  LLVMValueRef call = build_call(slider->nest->builder,
                                 arena_print(slider->nest->arena, UNKNOWN_MARKER ".%s", type),
                                 LLVMTypeOf(like), 0, NULL);
  LLVMDisposeMessage(type);
  bridge_set_pure(ir_callee(call));
  ir_add_attribute(call, "nounwind", 0);
  return call;
}

// A call of math.h sets errno once more, which shows only if another could set it in between.
static bool can_echo(const struct slider *slider, LLVMValueRef instruction) {
  if (opcode_of(instruction) == LLVMLoad)
    return !map_get(&slider->written, bridge_underlying_object(ir_address(instruction)));
  if (!maths_is_call(instruction))
    return !bridge_touches_memory(instruction) && opcode_of(instruction) != LLVMAlloca;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++)
    if (is_pointer(operand(instruction, (int)i)))
      return false;
  return !errors_is_source(slider->nest, instruction) || slider->error_sources == 1;
}

static void echo_instruction(const struct slider *slider, struct copier *copier,
                             LLVMValueRef instruction) {
  if (!can_echo(slider, instruction)) {
    if (kind_of(instruction) != LLVMVoidTypeKind)
      copier_set(copier, instruction, build_unknown(slider, instruction));
    return;
  }
  LLVMValueRef copy = copier_copy(copier, instruction);
  if (opcode_of(copy) == LLVMLoad)
    ir_set_tag(copy, ECHO_TAG, 1);
  static const char *const removable[] = {"memory", "nounwind", "willreturn"};
  for (int i = 0; maths_is_call(copy) && i < 3; i++)
    ir_add_attribute(copy, removable[i], 0);
  if (block_of(instruction) == slider->latch)
    ir_set_metadata(copy, "llvm.loop", NULL);
}

// `values` are those of the sliding phis at the start of that iteration, and become those after it.
static void build_echo(struct slider *slider, int lag, LLVMValueRef *values) {
  LLVMBuilderRef ir = slider->nest->builder;
  struct copier copier = {
      .arena = slider->nest->arena, .builder = ir, .find = copier_keep, .keeps_metadata = true};
  LLVMBasicBlockRef before = LLVMGetInsertBlock(ir);
  LLVMBasicBlockRef after =
      build_if(ir, build_compare(ir, LLVMIntUGE, slider->counter, build_word(ir, lag)), "echo");
  EACH_INSTRUCTION (instruction, slider->header)
    if (!LLVMIsATerminatorInst(instruction))
      copier_set(&copier, instruction, build_unknown(slider, instruction));
  EACH (variable, slider->variables)
    copier_set(&copier, variable, build_unknown(slider, variable));
  copier_set(&copier, slider->counter,
             LLVMBuildNSWSub(ir, slider->counter, build_word(ir, lag), ""));
  EACH (phi, slider->sliding)
    copier_set(&copier, phi, values[phi_at]);
  copier_set(&copier, LLVMBasicBlockAsValue(slider->header), LLVMBasicBlockAsValue(after));
  EACH (block, slider->blocks)
    copier_add_block(&copier, block);
  LLVMBuildBr(ir, copier_block(&copier, slider->blocks.items[0]));
  EACH (block, slider->blocks) {
    LLVMPositionBuilderAtEnd(ir, copier_block(&copier, block));
    EACH_INSTRUCTION (instruction, block)
      echo_instruction(slider, &copier, instruction);
  }
  EACH (block, slider->blocks)
    EACH_PHI (phi, block)
      for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        ir_add_incoming(copier_value(&copier, phi), copier_value(&copier, operand(phi, (int)i)),
                        copier_block(&copier, LLVMGetIncomingBlock(phi, i)));

  LLVMPositionBuilderAtEnd(ir, after);
  EACH (phi, slider->sliding) {
    values[phi_at] = LLVMBuildPhi(ir, LLVMTypeOf(phi), "");
    ir_add_incoming(values[phi_at], ir_incoming(phi, slider->preheader), before);
    ir_add_incoming(values[phi_at], copier_value(&copier, ir_incoming(phi, slider->latch)),
                    copier_block(&copier, slider->latch));
  }
}

// The phis stay, for what is left in the variables after the loop.
static void replace_uses(const struct slider *slider, const LLVMValueRef *values) {
  value_list users = {0};
  EACH_PHI (phi, slider->header)
    PUSH(slider->nest->arena, users, phi);
  EACH (block, slider->blocks)
    EACH_INSTRUCTION (instruction, block)
      PUSH(slider->nest->arena, users, instruction);
  EACH (user, users)
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
      EACH (phi, slider->sliding)
        if (operand(user, i) == phi)
          LLVMSetOperand(user, i, values[phi_at]);
}

static void build_echoes(struct slider *slider, int longest) {
  LLVMBuilderRef ir = slider->nest->builder;
  LLVMValueRef *values = NEW_ARRAY(slider->nest->arena, LLVMValueRef, slider->sliding.count);
  LLVMValueRef branch = terminator_of(slider->header);
  build_before(ir, branch);
  LLVMBasicBlockRef first = build_block(ir, "echoes");
  LLVMPositionBuilderAtEnd(ir, first);
  EACH (phi, slider->sliding)
    values[phi_at] = build_unknown(slider, phi);
  for (int lag = longest; lag > 0; lag--)
    build_echo(slider, lag, values);
  LLVMBuildBr(ir, slider->blocks.items[0]);
  LLVMSetSuccessor(branch, 0, first);
  replace_uses(slider, values);
}

// The longest lag of the phis that slide, or zero.
static int find_sliding(struct slider *slider) {
  int longest = 0;
  EACH_PHI (phi, slider->header) {
    if (phi == slider->counter || !is_used_inside(slider, phi) || lag_of(slider, phi) > LONGEST_LAG)
      continue;
    PUSH(slider->nest->arena, slider->sliding, phi);
    longest = lag_of(slider, phi) > longest ? (int)lag_of(slider, phi) : longest;
  }
  return longest;
}

// Returns whether there are any. With `builds` it adds the echoes.
static bool add_echoes(struct nest *nest, LLVMValueRef function, bool builds) {
  struct flow *flow = flow_analyse(function);
  struct slider slider = {.nest = nest, .root = flow_is_irreducible(flow) ? NULL : flow_root(flow)};
  int longest = 0;
  if (slider.root && flow_exiting_block(slider.root) == flow_header(slider.root)) {
    slider.preheader = flow_preheader(slider.root);
    slider.header = flow_header(slider.root);
    slider.latch = flow_latch(slider.root);
    slider.counter = LLVMGetFirstInstruction(slider.header);
    longest = form_is_counter(slider.counter) ? find_sliding(&slider) : 0;
  }
  if (longest)
    survey(&slider, flow);
  flow_free(flow);
  if (!longest || longest * slider.size > MOST_INSTRUCTIONS ||
      LLVMIsAPHINode(LLVMGetFirstInstruction(slider.blocks.items[0])))
    return false;
  if (builds) {
    build_echoes(&slider, longest);
    bridge_run_passes(function, "adce,loop(loop-deletion),adce");
  }
  return true;
}

static bool would_succeed(struct nest *nest) {
  LLVMValueRef trial = bridge_clone_function(nest->body);
  if (!trial)
    return false;
  bool succeeds = add_echoes(nest, trial, true);
  EACH_BLOCK (block, trial)
    EACH_INSTRUCTION (instruction, block)
      succeeds &= !ir_calls(instruction, UNKNOWN_MARKER);
  LLVMDeleteFunction(trial);
  return succeeds;
}

// A point goes on after an assert has failed at another, whose loads it must then not repeat.
bool sliding_recompute(struct nest *nest) {
  if (nest->failures.count || !add_echoes(nest, nest->body, false) || !would_succeed(nest))
    return false;
  add_echoes(nest, nest->body, true);
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (load, block) {
      if (ir_tag(load, ECHO_TAG) < 0)
        continue;
      ir_set_metadata(load, ECHO_TAG, NULL);
      build_before(nest->builder, LLVMGetNextInstruction(load));
      counters_freeze(nest->builder, load);
    }
  return true;
}

// The launches with the most loops are the stages. Smaller ones, such as those that fill a halo,
// and the stores of host code, are left to the runtime (rt/gpu/patches.h).
#include "passes/plan/sequence.h"

#include "passes/normalise/maths.h"
#include "passes/plan/fusion.h"
#include "passes/plan/on_chip.h"
#include "passes/plan/sequence_shape.h"

enum { THIN = 8 }; // iterations, as across a halo

static int count_axes(const struct nest *nest) {
  int axes = 0;
  for (int depth = 0; depth < nest->grid; depth++) {
    LLVMValueRef count = nest->loops.items[depth]->count;
    axes += !count || !is_small_constant(count) || constant_of(count) > THIN;
  }
  return axes;
}

// The kernel runs points beyond their stage's box, and on values that the program never has.
static bool is_harmless(const struct nest *nest, LLVMValueRef instruction) {
  const struct access *access = nest_access(nest, instruction);
  if (access)
    return access->address && (is_pointer(instruction) || on_chip_holds_type(access->type)) &&
           LLVMGetAlignment(instruction) >= (unsigned)access->size;
  return fusion_is_harmless(instruction) || maths_is_call(instruction) ||
         (is_division(instruction) && nest_is_invariant(nest, operand(instruction, 1)));
}

static bool may_be_stage(const struct nest *nest) {
  if (nest->plan->why_no_gpu || nest->plan->sequence || nest->plan->fuses_alone ||
      nest->loops.count != nest->band || nest->state_words || nest->private_count ||
      nest->private_pointers.count || nest->is_long || nest->clauses->tile.count)
    return false;
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (instruction, block)
      if (nest_loop_of(nest, block) && map_get(&nest->needed, instruction) &&
          !is_harmless(nest, instruction))
        return false;
  return true;
}

// Whether the host touches the fields in most steps.
static bool is_disturbed(const struct sequence *sequence, struct walk walk, bool by_blocks) {
  unsigned steps = 0;
  EACH (access, walk.accesses)
    if (access.is_block == by_blocks && fields_store_to(sequence, access.address))
      steps |= 1u << access.step;
  return 2 * __builtin_popcount(steps) > WALKED_STEPS;
}

// The nest if the loop only swaps its two arrays or copies one back, for which fusion.h has a
// leaner kernel; or null.
static struct nest *find_lone_nest(struct walk walk) {
  struct nest *nests[2] = {0}; // the second copies
  EACH (launch, walk.launches) {
    struct nest *nest = launch.sample->nest, **known = &nests[fusion_find_copied(nest) != NULL];
    if (*known && *known != nest)
      return NULL;
    *known = nest;
  }
  return nests[0] && nests[0]->plan->fusion ? nests[0] : NULL;
}

static bool suits_lone_kernel(const struct sequence *sequence, const struct nest *lone) {
  int stored = 0;
  EACH (field, sequence->fields)
    stored += field.is_stored;
  EACH (stage, sequence->stages)
    EACH (tap, stage.taps)
      if (stage.nest == lone && tap_at && tap.field == stage.taps.items->field)
        return false;
  return stored <= 2;
}

static bool find_stages(struct sequence *sequence, struct walk walk) {
  EACH (launch, walk.launches)
    if (count_axes(launch.sample->nest) > sequence->axes)
      sequence->axes = count_axes(launch.sample->nest);
  if (sequence->axes < 2 || sequence->axes > 3)
    return false;
  EACH (launch, walk.launches) {
    const struct nest *nest = launch.sample->nest;
    if (nest->plan->why_no_gpu)
      return false;
    if (count_axes(nest) == sequence->axes &&
        (nest->grid != sequence->axes || !may_be_stage(nest) ||
         !fields_add_stage(sequence, launch) ||
         nest->clauses->approx != sequence->stages.items->nest->clauses->approx))
      return false;
  }
  return !fields_are_bypassed(sequence) && !is_disturbed(sequence, walk, true);
}

void sequence_plan(const struct nest *loop, const struct host_code *code) {
  struct walk walk = step_walk(loop, code);
  struct sequence *sequence = NEW(loop->arena, struct sequence);
  sequence->arena = loop->arena;
  if (!find_stages(sequence, walk))
    return;
  struct nest *lone = find_lone_nest(walk);
  if (lone && suits_lone_kernel(sequence, lone) && !is_disturbed(sequence, walk, false)) {
    lone->plan->fuses_alone = true;
    return;
  }
  struct gpu_shape shapes[STENCIL_IMAGE_KINDS] = {0};
  EACH (stage, sequence->stages)
    if (!sequence->owner || stage.nest->plan->number > sequence->owner->plan->number)
      sequence->owner = stage.nest;
  if (!sequence_shape_plan(sequence, shapes))
    return;
  memcpy(sequence->owner->plan->shapes[GPU_SEQUENCE], shapes, sizeof shapes);
  EACH (stage, sequence->stages) {
    stage.nest->plan->sequence = sequence;
    memset(stage.nest->plan->shapes[GPU_FUSED], 0, sizeof shapes);
  }
}

#include "passes/plan/fusion.h"

#include "passes/describe/accesses.h"
#include "passes/normalise/errors.h"
#include "passes/normalise/pointers.h"
#include "passes/plan/on_chip.h"
#include "passes/plan/shortcuts.h"
#include "passes/support/bridge.h"

static bool is_swapped_by_host(const struct nest *nest, const struct array *array) {
  const struct input *input = array->base ? nest_input(nest, pointers_source(array->base)) : NULL;
  return input && LLVMIsAPHINode(input->value);
}

// How likely it is that a window reads what the step before stored. Zero if it cannot.
static int rate_window(const struct nest *nest, const struct window *window,
                       const struct access *store) {
  const struct array *array = window->first->array;
  // Two variables cannot be swapped, but a time loop may copy one back.
  bool may_follow = array == store->array || (array->object_size == store->array->object_size &&
                                              (!array->object_size || nest->repeats));
  if (window->bordered || window->first->type != store->type ||
      window->mask != (1u << nest->grid) - 1 || !may_follow)
    return 0;
  int volume = 1;
  for (int depth = 0; depth < nest->grid; depth++)
    volume *= window->high[depth] - window->low[depth] + 1;
  return array == store->array || is_swapped_by_host(nest, array) ? INT32_MAX : volume;
}

bool fusion_is_harmless(LLVMValueRef instruction) {
  return LLVMIsAPHINode(instruction) || LLVMIsABranchInst(instruction) ||
         LLVMIsASwitchInst(instruction) || ir_calls(instruction, ERROR_MARKER) ||
         bridge_is_speculatable(instruction);
}

static bool is_harmless(const struct nest *nest, const struct fusion *fusion,
                        LLVMValueRef instruction) {
  const struct access *access = nest_access(nest, instruction);
  if (access)
    return access == fusion->store || plan_for(nest, access)->window == fusion->window;
  return fusion_is_harmless(instruction);
}

static bool is_tolerant(const struct nest *nest, const struct fusion *fusion) {
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (instruction, block)
      if (nest_loop_of(nest, block) && map_get(&nest->needed, instruction) &&
          !is_harmless(nest, fusion, instruction))
        return false;
  return true;
}

static int positive(int value) {
  return value > 0 ? value : 0;
}

struct fusion *fusion_find(struct nest *nest, struct window_search *search) {
  struct fusion found = {.store = accesses_only_store(nest)};
  const struct access *store = found.store;
  if (!store || !store->always || !on_chip_can_stage(nest, store) ||
      !accesses_is_regular(nest, store) || nest->state_words || nest->private_count ||
      nest->grid < 2 || nest->grid > WINDOW_AXES || nest->loops.count != nest->grid ||
      nest->clauses->tile.count)
    return NULL;
  int best = 0;
  EACH (window, nest->plan->windows)
    if (rate_window(nest, window, store) > best) {
      best = rate_window(nest, window, store);
      found.window = window;
    }
  const struct window *window = found.window;
  EACH (access, nest->accesses) // the runtime may not tell it from one of the window
    if (window && !access->is_write && access->array == window->first->array &&
        plan_for(nest, access)->window != window)
      window = NULL;
  if (!window)
    return NULL;
  bool is_placed = windows_guess_twin(search, window->first, store, found.centre);
  for (int depth = 0; depth < nest->grid; depth++) // the other half of a small array is no twin
    is_placed &= window->low[depth] - 1 <= found.centre[depth] &&
                 found.centre[depth] <= window->high[depth] + 1;
  for (int depth = 0; depth < nest->grid; depth++) {
    if (!is_placed)
      found.centre[depth] = (window->low[depth] + window->high[depth]) / 2;
    found.below[depth] = positive(found.centre[depth] - window->low[depth]);
    found.above[depth] = positive(window->high[depth] - found.centre[depth]);
  }
  found.is_tolerant = is_tolerant(nest, &found);
  return memcpy(NEW(nest->arena, struct fusion), &found, sizeof found);
}

const struct access *fusion_find_copied(const struct nest *nest) {
  const struct access *store = accesses_only_store(nest);
  return store && !nest->state_words ? shortcuts_find_copied(nest, store) : NULL;
}

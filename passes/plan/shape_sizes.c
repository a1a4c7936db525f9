#include "passes/plan/shape_sizes.h"

#include "passes/describe/accesses.h"
#include "passes/plan/on_chip.h"
#include "passes/plan/pipe_sizes.h"
#include "passes/plan/windows.h"

bool shape_equals(const struct gpu_shape *a, const struct gpu_shape *b) {
  return memcmp(a->tile, b->tile, sizeof a->tile) == 0 && a->threads == b->threads &&
         a->run == b->run && a->steps == b->steps && a->quick_turns == b->quick_turns;
}

int shape_march(const struct nest *nest, const struct gpu_shape *shape) {
  if (shape->form == SHAPE_BLOCK)
    return STENCIL_NONE;
  return shape->form == SHAPE_MARCH ? plan_axis(nest, 2) : nest->plan->order[0];
}

int64_t shape_points(const struct nest *nest, const struct gpu_shape *shape) {
  int64_t points = 1;
  for (int depth = 0; depth < nest->grid; depth++)
    points *= shape->tile[depth];
  return points;
}

int64_t shape_extent(const struct gpu_shape *shape, const struct window *window, int depth) {
  if (!(window->mask >> depth & 1))
    return 1;
  return shape->tile[depth] + window->high[depth] - window->low[depth];
}

int64_t shape_rows(const struct nest *nest, const struct gpu_shape *shape,
                   const struct window *window) {
  int64_t rows = 1;
  for (int axis = 1; axis < nest->grid; axis++)
    rows *= shape_extent(shape, window, plan_axis(nest, axis));
  return rows;
}

int64_t shape_chunks(const struct nest *nest, const struct gpu_shape *shape,
                     const struct window *window) {
  int64_t last = (shape_extent(shape, window, plan_axis(nest, 0)) - 1) * window->first->size;
  return window->dense ? (last + STENCIL_CHUNK - window->first->size) / STENCIL_CHUNK + 1 : 0;
}

bool shape_can_march(const struct nest *nest, const struct window *window) {
  bool moves = nest->grid >= WINDOW_AXES;
  for (int axis = 0; moves && axis < WINDOW_AXES; axis++)
    moves = window->mask >> plan_axis(nest, axis) & 1;
  return moves;
}

bool shape_holds(const struct nest *nest, const struct gpu_shape *shape,
                 const struct window *window) {
  return window && (shape->form == SHAPE_BLOCK ||
                    (shape->form == SHAPE_MARCH ? shape_can_march(nest, window)
                                                : window == nest->plan->fusion->window));
}

// One state in nine is padding, so that threads which each read eight meet in no bank.
int64_t shape_states(const struct nest *nest, const struct gpu_shape *shape) {
  return on_chip_has_segments(nest) ? shape_points(nest, shape) / 8 * 9 : 0;
}

bool shape_preloads(const struct nest *nest, const struct gpu_shape *shape,
                    const struct access *access) {
  if (access->is_write || !access->always ||
      shape_holds(nest, shape, plan_for(nest, access)->window) ||
      !on_chip_can_stage(nest, access) || !accesses_is_regular(nest, access))
    return false;
  EACH (store, nest->accesses)
    if (store->is_write && !plan_for(nest, access)->frozen &&
        !flow_precedes(nest->flow, access->instruction, store->instruction))
      return false;
  return true;
}

static int registers_for(const struct access *access) {
  return access->size > 4 ? 2 : 1;
}

int64_t shape_block_bytes(const struct nest *nest, const struct gpu_shape *shape,
                          const struct window *window) {
  int64_t chunks = shape_chunks(nest, shape, window), tables = 1;
  int64_t row = chunks ? chunks * STENCIL_CHUNK + window->bordered * (int64_t)sizeof(int32_t)
                       : shape_extent(shape, window, plan_axis(nest, 0)) * window->first->size;
  for (int depth = 0; depth < nest->grid; depth++)
    tables += window->mask >> depth & 1 ? shape_extent(shape, window, depth) : 0;
  return row * shape_rows(nest, shape, window) +
         window->bordered * tables * (int64_t)sizeof(int64_t);
}

// For how many rows of global memory an access makes each fused step keep an address.
static int count_fused_rows(const struct nest *nest, const struct access *access) {
  const struct window *window = plan_for(nest, access)->window;
  if (access->is_write || is_pointer(access->instruction) || window == nest->plan->fusion->window)
    return 0;
  int march = nest->plan->order[0];
  return !window ? 1 : window->first == access ? window->high[march] - window->low[march] + 1 : 0;
}

int64_t shape_measure(const struct nest *nest, struct gpu_shape *shape) {
  int64_t bytes = shape_states(nest, shape) * nest->state_words * (int64_t)sizeof(int64_t);
  int64_t registers = 0;
  EACH (array, nest->arrays)
    if (plan_bins(nest, array))
      bytes += plan_bins(nest, array)->count * on_chip_bin_size(plan_bins(nest, array));
  EACH (access, nest->accesses)
    if (shape->form != SHAPE_FUSED && shape->run > 1 && shape_preloads(nest, shape, access))
      registers += (int64_t)shape->run * registers_for(access);
    else if (shape->form == SHAPE_FUSED)
      registers += 2 * (int64_t)shape->steps * shape->run * count_fused_rows(nest, access);
  EACH (window, nest->plan->windows) {
    if (shape->form == SHAPE_BLOCK) {
      bytes += shape_block_bytes(nest, shape, window);
    } else if (shape_holds(nest, shape, window)) {
      struct pipe pipe = pipe_plan(nest, shape, window);
      int64_t halo = pipe.slots ? pipe.elements - (int64_t)shape->threads * shape->run : 0;
      bytes += (int64_t)shape->steps * pipe.slots * pipe.elements * window->first->size;
      registers += ((int64_t)shape->steps * shape->run * (pipe.length - 1) +
                    2 * (int64_t)shape->run + (halo + shape->threads - 1) / shape->threads) *
                   registers_for(window->first);
    }
  }
  shape->local_bytes = bytes < INT32_MAX ? (int)bytes : INT32_MAX;
  return registers;
}

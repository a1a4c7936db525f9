// Every shape starts as the smallest, which has one point for each thread, and doubles while that
// saves loads and leaves the chip half full of threads.
#include "passes/plan/shape_search.h"

#include "passes/plan/on_chip.h"
#include "passes/plan/pipe_sizes.h"
#include "passes/plan/shape_sizes.h"
#include "passes/plan/windows.h"
#include "targets/gpu/limits.h"

enum {
  AXES = WINDOW_AXES,
  THREADS = 256,
  LARGEST_SIDE = 4096,
  MOST_POINTS = 1 << 14,
  LONGEST_RUN = 4,
  WIDEST_BORDERED = 64,
  MOST_THREAD_POINTS = 32,
  MOST_THREAD_BYTES = 64,   // that those load
  MOST_UNROLLED_COST = 320, // of all the copies of a point
  MOST_STEPS = 7,
  MOST_LAG = 60, // of the last step; a word has a flag for each plane
  MOST_FUSED_COST = 200,
  MOST_QUICK_COST = 800, // of all the copies of a point in unrolled quick turns
  BYTES_IN_FLIGHT = 32,  // for each thread; fewer do not hide the latency of memory
  SPARE_REGISTERS = 24   // for addresses, counters and the point's own values
};

static bool fits(const struct nest *nest, struct gpu_shape *shape,
                 const struct gpu_limits *limits) {
  return shape_measure(nest, shape) + SPARE_REGISTERS <= limits->thread_registers &&
         shape->threads <= limits->threads && shape->local_bytes <= limits->local_bytes &&
         shape->local_bytes <= shape->threads * limits->thread_local_bytes;
}

static bool obeys_clause(const struct nest *nest) {
  return nest->clauses->tile.count && !on_chip_has_segments(nest);
}

static bool has_bordered_window(const struct nest *nest) {
  EACH (window, nest->plan->windows)
    if (window->bordered)
      return true;
  return false;
}

// How many planes the windows that can march reach beyond their own.
static int marching_halo(const struct nest *nest) {
  int halo = 0;
  EACH (window, nest->plan->windows) {
    int z = shape_can_march(nest, window) ? plan_axis(nest, 2) : STENCIL_NONE;
    if (z != STENCIL_NONE && window->high[z] - window->low[z] > halo)
      halo = window->high[z] - window->low[z];
  }
  return obeys_clause(nest) || on_chip_has_bins(nest) || has_bordered_window(nest) ? 0 : halo;
}

static struct gpu_shape smallest_shape(const struct nest *nest) {
  // A group with one point for each thread is too short to pay for clearing and adding many bins.
  static const int64_t sizes[2][AXES][AXES] = {{{THREADS}, {32, 8}, {32, 4, 2}},
                                               {{4096}, {128, 32}, {32, 16, 8}}};
  int halo = marching_halo(nest), axes = halo ? 2 : nest->grid < AXES ? nest->grid : AXES;
  bool is_large = on_chip_has_bins(nest) && nest->loops.count == nest->grid;
  struct gpu_shape shape = {.form = halo ? SHAPE_MARCH : SHAPE_BLOCK,
                            .run = 1,
                            .steps = 1,
                            .least_planes = halo ? halo < 4 ? 16 : 32 : 0};
  for (int axis = 0; axis < nest->grid; axis++) {
    int depth = plan_axis(nest, axis);
    int64_t size = axis < axes ? sizes[is_large][axes - 1][axis] : 1;
    if (on_chip_has_segments(nest)) // each row of the tile is whole segments
      size = (int64_t)(axis == 0 ? STENCIL_SEGMENT : 1) *
             (axis == (nest->grid > 1) && nest->state_words <= 4 ? THREADS / STENCIL_SEGMENT : 1);
    else if (axis < AXES && depth < nest->clauses->tile.count)
      size = nest->clauses->tile.items[depth];
    shape.tile[depth] = size < LARGEST_SIDE ? size : LARGEST_SIDE;
  }
  for (int place = 0; shape_points(nest, &shape) > MOST_POINTS; place = (place + 1) % nest->grid)
    shape.tile[nest->plan->order[place]] = (shape.tile[nest->plan->order[place]] + 1) / 2;
  int64_t points = shape_points(nest, &shape);
  shape.threads = points < THREADS ? (int)points : THREADS;
  return shape;
}

bool shape_search_has_room(const struct nest *nest) {
  struct gpu_shape shape = smallest_shape(nest);
  return shape_measure(nest, &shape) + SPARE_REGISTERS <= gpu_least_limits.thread_registers &&
         shape.local_bytes <= gpu_least_limits.local_bytes;
}

// The bytes that a point loads, if all its neighbours share them; zero if none are loaded early.
static int early_bytes(const struct nest *nest, const struct gpu_shape *shape) {
  int bytes = 0;
  EACH (window, nest->plan->windows)
    bytes += shape_holds(nest, shape, window) ? window->first->size : 0;
  EACH (access, nest->accesses)
    bytes += shape_preloads(nest, shape, access) ? access->size : 0;
  return bytes;
}

// Makes a tile twice as wide and half as tall, if that fits.
static void turn(const struct nest *nest, struct gpu_shape *shape,
                 const struct gpu_limits *limits) {
  struct gpu_shape turned = *shape;
  turned.tile[plan_axis(nest, 0)] *= 2;
  turned.tile[plan_axis(nest, nest->grid > 1)] /= 2;
  if (nest->grid > 1 && fits(nest, &turned, limits))
    *shape = turned;
}

static void lengthen_runs(const struct nest *nest, struct gpu_shape *shape,
                          const struct gpu_limits *limits, bool keeps_tile) {
  int depth = plan_axis(nest, nest->grid > 1), bytes = early_bytes(nest, shape);
  // A marching thread has loads in flight all the time, and so needs half as many.
  int enough = shape->form == SHAPE_MARCH ? BYTES_IN_FLIGHT / 2 : BYTES_IN_FLIGHT;
  int more = limits->may_unroll && bytes <= 2 && nest->plan->windows.count ? 2 : 1; // for pixels
  while (bytes && shape->run * bytes < enough && shape->run < more * LONGEST_RUN &&
         nest->loops.count == nest->grid &&
         2 * shape->run * nest_point_cost(nest) <= more * MOST_UNROLLED_COST) {
    struct gpu_shape longer = *shape;
    longer.run *= 2;
    longer.tile[depth] *= keeps_tile ? 1 : 2;
    if (longer.tile[depth] % longer.run ||
        shape_points(nest, &longer) < (int64_t)longer.run * longer.threads ||
        !fits(nest, &longer, limits))
      return;
    *shape = longer;
  }
}

static double staged_bytes_per_point(const struct nest *nest, const struct gpu_shape *shape) {
  double bytes = 0;
  EACH (window, nest->plan->windows)
    bytes += (double)shape_block_bytes(nest, shape, window);
  return bytes / (double)shape_points(nest, shape);
}

// A thread may take several runs in turn, which shrinks the share of the halo, and of the
// instructions that start a group.
static void enlarge_block(const struct nest *nest, struct gpu_shape *shape,
                          const struct gpu_limits *limits) {
  int points = LONGEST_RUN; // of a thread
  while (points < MOST_THREAD_POINTS && 2 * points * early_bytes(nest, shape) <= MOST_THREAD_BYTES)
    points *= 2;
  while (shape_points(nest, shape) < (int64_t)points * shape->threads) {
    struct gpu_shape best = *shape;
    for (int axis = 0; axis < AXES && axis < nest->grid; axis++) {
      struct gpu_shape larger = *shape;
      larger.tile[plan_axis(nest, axis)] *= 2;
      // A group at the end of the rows loads element by element, so few should be there.
      bool is_too_wide = !axis && nest->grid > 1 && has_bordered_window(nest) &&
                         larger.tile[plan_axis(nest, 0)] > WIDEST_BORDERED;
      if (!is_too_wide && fits(nest, &larger, limits) &&
          staged_bytes_per_point(nest, &larger) < staged_bytes_per_point(nest, &best))
        best = larger;
    }
    if (shape_points(nest, &best) == shape_points(nest, shape))
      return;
    *shape = best;
  }
}

static struct gpu_shape sweep_shape(const struct nest *nest, const struct gpu_limits *limits) {
  struct gpu_shape shape = smallest_shape(nest);
  bool keeps_tile = obeys_clause(nest) || shape_points(nest, &shape) > shape.threads;
  int x = plan_axis(nest, 0), y = plan_axis(nest, nest->grid > 1);
  if (!keeps_tile && shape.tile[x] < limits->wave) // each wave becomes one row
    turn(nest, &shape, limits);
  lengthen_runs(nest, &shape, limits, keeps_tile);
  if (!keeps_tile && shape.form == SHAPE_BLOCK) {
    enlarge_block(nest, &shape, limits);
    // Rows of 256 bytes and more waste little at their ends.
    if (shape.tile[y] >= shape.tile[x] && !has_bordered_window(nest))
      turn(nest, &shape, limits);
  }
  shape_measure(nest, &shape);
  return shape;
}

// A plane of threads has a halo for each step, which must leave most of it useful.
static bool try_fusing(const struct nest *nest, struct gpu_shape *shape,
                       const struct gpu_limits *limits, int steps, int run) {
  const struct fusion *fusion = nest->plan->fusion;
  int side = nest->grid == 2 ? THREADS : 32, march = nest->plan->order[0];
  int halo = steps * (fusion->below[march] + fusion->above[march]);
  *shape = (struct gpu_shape){.form = SHAPE_FUSED,
                              .threads = nest->grid == 2 ? side : side * side / run,
                              .run = run,
                              .steps = steps,
                              .least_planes = 2 * halo > 32 ? 2 * halo : 32};
  for (int depth = 0; depth < nest->grid; depth++) {
    shape->tile[depth] =
        depth == march ? 1 : side - steps * (fusion->below[depth] + fusion->above[depth]);
    if (shape->tile[depth] <= 0)
      return false;
  }
  return steps * pipe_plan(nest, shape, fusion->window).lead <= MOST_LAG &&
         8 * shape_points(nest, shape) >= 5 * (int64_t)shape->threads * run &&
         steps * nest_point_cost(nest) <= MOST_FUSED_COST && fits(nest, shape, limits);
}

// After as many turns as a column is long, its registers are back in their places, and so need
// no moves.
static int count_quick_turns(const struct nest *nest, const struct gpu_shape *shape,
                             const struct gpu_limits *limits) {
  const struct fusion *fusion = nest->plan->fusion;
  int length = pipe_plan(nest, shape, fusion->window).length;
  if (!fusion->is_tolerant || !limits->may_unroll)
    return 0;
  int cost = length * shape->run * shape->steps * nest_point_cost(nest);
  return cost <= MOST_QUICK_COST ? length : 1;
}

// The number of steps is odd, so that the kernel reads one buffer and writes the other.
static struct gpu_shape fused_shape(const struct nest *nest, const struct gpu_limits *limits) {
  struct gpu_shape shape;
  for (int steps = MOST_STEPS; nest->plan->fusion && steps > 1; steps -= 2)
    for (int run = nest->grid == 2 ? 1 : 2; run; run--)
      if (try_fusing(nest, &shape, limits, steps, run)) {
        shape.quick_turns = count_quick_turns(nest, &shape, limits);
        return shape;
      }
  return (struct gpu_shape){0};
}

void shape_search_plan(struct nest *nest) {
  const struct gpu_target_list *targets = &nest->options->targets;
  for (unsigned i = 0; i < targets->count; i++) {
    enum stencil_image_kind kind = targets->items[i].kind;
    if (nest->plan->shapes[GPU_SWEEP][kind].threads)
      continue;
    nest->plan->shapes[GPU_SWEEP][kind] = sweep_shape(nest, gpu_limits_of(&targets->items[i]));
    nest->plan->shapes[GPU_FUSED][kind] = fused_shape(nest, gpu_limits_of(&targets->items[i]));
  }
}

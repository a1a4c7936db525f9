// Every shape starts as the smallest, which has one point for each thread, and doubles while that
// saves loads and leaves the chip half full of threads.
#include "passes/shapes.h"

#include "passes/accesses.h"
#include "passes/pipes.h"
#include "passes/tiles.h"
#include "passes/windows.h"
#include "targets/limits.h"

enum {
  AXES = WINDOW_AXES,
  THREADS = 256,
  LARGEST_SIDE = 4096,
  MOST_POINTS = 1 << 14,
  LONGEST_RUN = 4,
  MOST_UNROLLED_COST = 320, // of all the copies of a point
  MOST_STEPS = 7,
  MOST_FUSED_COST = 200,
  BYTES_IN_FLIGHT = 32, // for each thread; fewer do not hide the latency of memory
  SPARE_REGISTERS = 24  // for addresses, counters and the point's own values
};

bool shapes_are_equal(const struct shape *a, const struct shape *b) {
  return memcmp(a->tile, b->tile, sizeof a->tile) == 0 && a->threads == b->threads &&
         a->run == b->run && a->steps == b->steps;
}

int shape_march(const struct nest *nest, const struct shape *shape) {
  if (shape->form == SHAPE_BLOCK)
    return STENCIL_NONE;
  return shape->form == SHAPE_STREAM ? nest_axis(nest, 2) : nest->order[0];
}

int64_t shape_points(const struct nest *nest, const struct shape *shape) {
  int64_t points = 1;
  for (int depth = 0; depth < nest->grid; depth++)
    points *= shape->tile[depth];
  return points;
}

int64_t shape_extent(const struct shape *shape, const struct tile *tile, int depth) {
  if (!(tile->mask >> depth & 1))
    return 1;
  return shape->tile[depth] + tile->high[depth] - tile->low[depth];
}

int64_t shape_chunks(const struct nest *nest, const struct shape *shape, const struct tile *tile) {
  int64_t last = (shape_extent(shape, tile, nest_axis(nest, 0)) - 1) * tile->first->size;
  return tile->dense ? (last + STENCIL_CHUNK - tile->first->size) / STENCIL_CHUNK + 1 : 0;
}

static bool moves_along_all_axes(const struct nest *nest, const struct tile *tile) {
  bool moves = nest->grid >= AXES;
  for (int axis = 0; moves && axis < AXES; axis++)
    moves = tile->mask >> nest_axis(nest, axis) & 1;
  return moves;
}

bool shape_holds(const struct nest *nest, const struct shape *shape, const struct tile *tile) {
  return tile && (shape->form == SHAPE_BLOCK ||
                  (shape->form == SHAPE_STREAM ? moves_along_all_axes(nest, tile)
                                               : tile == nest->fusion->window));
}

int64_t shape_fused_extent(const struct nest *nest, const struct shape *shape, int depth) {
  const struct fusion *fusion = nest->fusion;
  if (depth == nest->order[0])
    return 1;
  return shape->tile[depth] + (int64_t)shape->steps * (fusion->below[depth] + fusion->above[depth]);
}

// One state in nine is padding, so that threads which each read eight meet in no bank.
int64_t shape_states(const struct nest *nest, const struct shape *shape) {
  return tiles_has_segments(nest) ? shape_points(nest, shape) / 8 * 9 : 0;
}

bool shape_preloads(const struct nest *nest, const struct shape *shape,
                    const struct access *access) {
  if (access->is_write || !access->always || shape_holds(nest, shape, access->tile) ||
      !tiles_can_stage(nest, access) || !accesses_is_regular(nest, access))
    return false;
  EACH (store, nest->accesses)
    if (store->is_write && !access->frozen &&
        !flow_precedes(nest->flow, access->instruction, store->instruction))
      return false;
  return true;
}

static int registers_for(const struct access *access) {
  return access->size > 4 ? 2 : 1;
}

static int64_t block_bytes(const struct nest *nest, const struct shape *shape,
                           const struct tile *tile) {
  int64_t chunks = shape_chunks(nest, shape, tile), tables = 1;
  int64_t bytes = chunks ? chunks * STENCIL_CHUNK : tile->first->size;
  for (int depth = 0; depth < nest->grid; depth++) {
    bytes *= chunks && depth == nest_axis(nest, 0) ? 1 : shape_extent(shape, tile, depth);
    tables += tile->mask >> depth & 1 ? shape_extent(shape, tile, depth) : 0;
  }
  return bytes + (tile->bordered ? tables * (int64_t)sizeof(int64_t) : 0);
}

// For how many rows of global memory an access makes each fused step keep an address.
static int count_fused_rows(const struct nest *nest, const struct access *access) {
  const struct tile *tile = access->tile;
  if (access->is_write || is_pointer(access->instruction) || tile == nest->fusion->window)
    return 0;
  int march = nest->order[0];
  return !tile ? 1 : tile->first == access ? tile->high[march] - tile->low[march] + 1 : 0;
}

// Sets the shape's `local_bytes`, and returns the registers that a thread keeps data in.
static int64_t measure(const struct nest *nest, struct shape *shape) {
  int64_t bytes = shape_states(nest, shape) * nest->state_words * (int64_t)sizeof(int64_t);
  int64_t registers = 0;
  EACH (array, nest->arrays)
    bytes += array->bins ? array->bins->count * tiles_bin_size(array->bins) : 0;
  EACH (access, nest->accesses)
    if (shape->run > 1 && shape_preloads(nest, shape, access))
      registers += (int64_t)shape->run * registers_for(access);
    else if (shape->form == SHAPE_FUSED)
      registers += 2 * (int64_t)shape->steps * count_fused_rows(nest, access);
  EACH (tile, nest->tiles) {
    if (shape->form == SHAPE_BLOCK) {
      bytes += block_bytes(nest, shape, tile);
    } else if (shape_holds(nest, shape, tile)) {
      struct pipe pipe = pipe_plan(nest, shape, tile);
      int64_t halo = pipe.slots ? pipe.elements - (int64_t)shape->threads * shape->run : 0;
      bytes += (int64_t)shape->steps * pipe.slots * pipe.elements * tile->first->size;
      registers += ((int64_t)shape->steps * shape->run * (pipe.length - 1) +
                    2 * (int64_t)shape->run + (halo + shape->threads - 1) / shape->threads) *
                   registers_for(tile->first);
    }
  }
  shape->local_bytes = bytes < INT32_MAX ? (int)bytes : INT32_MAX;
  return registers;
}

static bool fits(const struct nest *nest, struct shape *shape, const struct gpu_limits *limits) {
  return measure(nest, shape) + SPARE_REGISTERS <= limits->thread_registers &&
         shape->threads <= limits->threads && shape->local_bytes <= limits->local_bytes &&
         shape->local_bytes <= shape->threads * limits->thread_local_bytes;
}

static bool has_bins(const struct nest *nest) {
  bool any = false;
  EACH (array, nest->arrays)
    any |= array->bins != NULL;
  return any;
}

static bool obeys_clause(const struct nest *nest) {
  return nest->clauses->tile.count && !tiles_has_segments(nest);
}

// How many planes the tiles that can stream reach beyond their own.
static int streamed_halo(const struct nest *nest) {
  int halo = 0;
  EACH (tile, nest->tiles) {
    if (tile->bordered)
      return 0;
    int z = moves_along_all_axes(nest, tile) ? nest_axis(nest, 2) : STENCIL_NONE;
    if (z != STENCIL_NONE && tile->high[z] - tile->low[z] > halo)
      halo = tile->high[z] - tile->low[z];
  }
  return obeys_clause(nest) || has_bins(nest) ? 0 : halo;
}

static struct shape smallest_shape(const struct nest *nest) {
  // A group with one point for each thread is too short to pay for clearing and adding many bins.
  static const int64_t sizes[2][AXES][AXES] = {{{THREADS}, {32, 8}, {32, 4, 2}},
                                               {{4096}, {128, 32}, {32, 16, 8}}};
  int halo = streamed_halo(nest), axes = halo ? 2 : nest->grid < AXES ? nest->grid : AXES;
  bool is_large = has_bins(nest) && nest->loops.count == nest->grid;
  struct shape shape = {.form = halo ? SHAPE_STREAM : SHAPE_BLOCK,
                        .run = 1,
                        .steps = 1,
                        .least_planes = halo ? halo < 4 ? 16 : 32 : 0};
  for (int axis = 0; axis < nest->grid; axis++) {
    int depth = nest_axis(nest, axis);
    int64_t size = axis < axes ? sizes[is_large][axes - 1][axis] : 1;
    if (tiles_has_segments(nest)) // each row of the tile is whole segments
      size = (int64_t)(axis == 0 ? STENCIL_SEGMENT : 1) *
             (axis == (nest->grid > 1) && nest->state_words <= 4 ? THREADS / STENCIL_SEGMENT : 1);
    else if (axis < AXES && depth < nest->clauses->tile.count)
      size = nest->clauses->tile.items[depth];
    shape.tile[depth] = size < LARGEST_SIDE ? size : LARGEST_SIDE;
  }
  for (int place = 0; shape_points(nest, &shape) > MOST_POINTS; place = (place + 1) % nest->grid)
    shape.tile[nest->order[place]] = (shape.tile[nest->order[place]] + 1) / 2;
  int64_t points = shape_points(nest, &shape);
  shape.threads = points < THREADS ? (int)points : THREADS;
  return shape;
}

bool shapes_fit(const struct nest *nest) {
  struct shape shape = smallest_shape(nest);
  return measure(nest, &shape) + SPARE_REGISTERS <= gpu_least_limits.thread_registers &&
         shape.local_bytes <= gpu_least_limits.local_bytes;
}

// The bytes that a point loads, if all its neighbours share them; zero if none are loaded early.
static int early_bytes(const struct nest *nest, const struct shape *shape) {
  int bytes = 0;
  EACH (tile, nest->tiles)
    bytes += shape_holds(nest, shape, tile) ? tile->first->size : 0;
  EACH (access, nest->accesses)
    bytes += shape_preloads(nest, shape, access) ? access->size : 0;
  return bytes;
}

// Makes each wave one row of the tile.
static void widen(const struct nest *nest, struct shape *shape, const struct gpu_limits *limits) {
  struct shape wider = *shape;
  if (nest->grid == 1 || shape->tile[nest_axis(nest, 0)] >= limits->wave)
    return;
  wider.tile[nest_axis(nest, 0)] *= 2;
  wider.tile[nest_axis(nest, 1)] /= 2;
  if (fits(nest, &wider, limits))
    *shape = wider;
}

static void lengthen_runs(const struct nest *nest, struct shape *shape,
                          const struct gpu_limits *limits, bool keeps_tile) {
  int depth = nest_axis(nest, nest->grid > 1), bytes = early_bytes(nest, shape);
  // A streaming thread has loads in flight all the time, and so needs half as many.
  int enough = shape->form == SHAPE_STREAM ? BYTES_IN_FLIGHT / 2 : BYTES_IN_FLIGHT;
  while (bytes && shape->run * bytes < enough && shape->run < LONGEST_RUN &&
         nest->loops.count == nest->grid &&
         2 * shape->run * nest_point_cost(nest) <= MOST_UNROLLED_COST) {
    struct shape longer = *shape;
    longer.run *= 2;
    longer.tile[depth] *= keeps_tile ? 1 : 2;
    if (longer.tile[depth] % longer.run ||
        shape_points(nest, &longer) < (int64_t)longer.run * longer.threads ||
        !fits(nest, &longer, limits))
      return;
    *shape = longer;
  }
}

static double staged_bytes_per_point(const struct nest *nest, const struct shape *shape) {
  double bytes = 0;
  EACH (tile, nest->tiles)
    bytes += (double)block_bytes(nest, shape, tile);
  return bytes / (double)shape_points(nest, shape);
}

// A thread may take several runs in turn, which shrinks the share of the halo.
static void enlarge_block(const struct nest *nest, struct shape *shape,
                          const struct gpu_limits *limits) {
  int runs = early_bytes(nest, shape) * LONGEST_RUN < BYTES_IN_FLIGHT ? 2 : 1;
  while (shape_points(nest, shape) < (int64_t)runs * LONGEST_RUN * shape->threads) {
    struct shape best = *shape;
    for (int axis = 0; axis < AXES && axis < nest->grid; axis++) {
      struct shape larger = *shape;
      larger.tile[nest_axis(nest, axis)] *= 2;
      if (fits(nest, &larger, limits) &&
          staged_bytes_per_point(nest, &larger) < staged_bytes_per_point(nest, &best))
        best = larger;
    }
    if (shape_points(nest, &best) == shape_points(nest, shape))
      return;
    *shape = best;
  }
}

// Rows of 256 bytes and more waste little at their ends, so a tile that has grown tall turns.
static void balance(const struct nest *nest, struct shape *shape, const struct gpu_limits *limits) {
  struct shape turned = *shape;
  int x = nest_axis(nest, 0), y = nest_axis(nest, nest->grid > 1);
  turned.tile[x] *= 2;
  turned.tile[y] /= 2;
  if (shape->tile[y] >= shape->tile[x] && x != y && fits(nest, &turned, limits))
    *shape = turned;
}

static struct shape sweep_shape(const struct nest *nest, const struct gpu_limits *limits) {
  struct shape shape = smallest_shape(nest);
  bool keeps_tile = obeys_clause(nest) || shape_points(nest, &shape) > shape.threads;
  if (!keeps_tile)
    widen(nest, &shape, limits);
  lengthen_runs(nest, &shape, limits, keeps_tile);
  if (!keeps_tile && shape.form == SHAPE_BLOCK) {
    enlarge_block(nest, &shape, limits);
    balance(nest, &shape, limits);
  }
  measure(nest, &shape);
  return shape;
}

// A plane of threads has a halo for each step, which must leave most of it useful.
static bool try_fusing(const struct nest *nest, struct shape *shape,
                       const struct gpu_limits *limits, int steps) {
  const struct fusion *fusion = nest->fusion;
  int side = nest->grid == 2 ? THREADS : 32, march = nest->order[0];
  int halo = steps * (fusion->below[march] + fusion->above[march]);
  *shape = (struct shape){.form = SHAPE_FUSED,
                          .threads = nest->grid == 2 ? side : side * side,
                          .run = 1,
                          .steps = steps,
                          .least_planes = 2 * halo > 32 ? 2 * halo : 32};
  for (int depth = 0; depth < nest->grid; depth++) {
    shape->tile[depth] =
        depth == march ? 1 : side - steps * (fusion->below[depth] + fusion->above[depth]);
    if (shape->tile[depth] <= 0)
      return false;
  }
  return 8 * shape_points(nest, shape) >= 5 * (int64_t)shape->threads &&
         steps * nest_point_cost(nest) <= MOST_FUSED_COST && fits(nest, shape, limits);
}

// The number of steps is odd, so that the kernel reads one buffer and writes the other.
static struct shape fused_shape(const struct nest *nest, const struct gpu_limits *limits) {
  struct shape shape;
  for (int steps = MOST_STEPS; nest->fusion && steps > 1; steps -= 2)
    if (try_fusing(nest, &shape, limits, steps))
      return shape;
  return (struct shape){0};
}

void shapes_plan(struct nest *nest) {
  const struct gpu_target_list *targets = &nest->options->targets;
  for (unsigned i = 0; i < targets->count; i++) {
    enum stencil_image_kind kind = targets->items[i].kind;
    if (nest->shapes[STENCIL_SWEEP][kind].threads)
      continue;
    nest->shapes[STENCIL_SWEEP][kind] = sweep_shape(nest, gpu_limits_of(&targets->items[i]));
    nest->shapes[STENCIL_FUSED][kind] = fused_shape(nest, gpu_limits_of(&targets->items[i]));
  }
}

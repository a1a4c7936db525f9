// A dense row crosses in aligned chunks, by vector loads, and so lies in local memory with a skew:
// as far from the start of its first chunk as it does in global memory. Any other crosses element
// by element. Either way a thread starts a batch of loads before it waits for the first.
#include "passes/kernel/gpu/staging.h"

#include "passes/kernel/gpu/staging_edges.h"
#include "passes/plan/shape_sizes.h"

enum { BATCH = 6, BATCH_OF_CHUNKS = 4, BATCH_AT_EDGES = 2 };

struct staged {
  const struct window *window;
  int64_t extents[STENCIL_MAX_DEPTH]; // of its memory, in elements
  LLVMValueRef memory;
  const LLVMValueRef *tables; // if it is bordered
};

// One way to load a window.
struct loading {
  const struct staged *staged;
  bool in_chunks;
  LLVMTypeRef unit;                          // a chunk or an element
  int64_t extents[STENCIL_MAX_DEPTH], units; // in those
  int64_t round;                             // how many the threads load together
  int64_t rows; // in a round, if it is whole rows; then a thread only adds to its address
};

static LLVMTypeRef chunk_part(const struct group *group, const struct window *window) {
  return LLVMIntTypeInContext(build_context(group->ir), window->first->size == 8 ? 64 : 32);
}

static const struct staged *start_window(struct group *group, const struct window *window,
                                         int number) {
  struct nest *nest = group->nest;
  struct staged *staged = NEW(nest->arena, struct staged);
  int64_t bytes = window->first->size;
  staged->window = window;
  for (int depth = 0; depth < nest->grid; depth++) {
    staged->extents[depth] =
        window->dense && depth == plan_axis(nest, 0)
            ? shape_chunks(nest, group->shape, window) * STENCIL_CHUNK / window->first->size
            : shape_extent(group->shape, window, depth);
    bytes *= staged->extents[depth];
  }
  LLVMTypeRef type = window->dense ? chunk_part(group, window) : window->first->type;
  staged->memory = group_add_local(group, type, bytes / ir_size_of(nest->module, type),
                                   arena_print(nest->arena, "tile%d", number));
  if (window->dense)
    LLVMSetAlignment(staged->memory, STENCIL_CHUNK);
  if (window->bordered)
    staged->tables = staging_edges_build_tables(group, window, number);
  map_put(nest->arena, &group->memories, window, staged);
  return staged;
}

// Of the element at these coordinates of the window, or of the first in its row.
static LLVMValueRef build_address(struct group *group, const struct staged *staged,
                                  const LLVMValueRef *coordinates, bool of_row,
                                  LLVMValueRef wanted) {
  LLVMValueRef place[STENCIL_MAX_DEPTH], counters[STENCIL_MAX_DEPTH];
  for (int depth = 0; depth < group->nest->grid; depth++) {
    place[depth] =
        of_row && depth == plan_axis(group->nest, 0) ? build_int(group->ir, 0) : coordinates[depth];
    counters[depth] = group_counter(group, depth, place[depth], staged->window->low[depth]);
  }
  return staged->tables ? staging_edges_address(group, staged->tables, place)
                        : group_address(group, staged->window->first, counters, wanted);
}

static LLVMValueRef build_skew(const struct group *group, const struct window *window,
                               LLVMValueRef row) {
  LLVMValueRef low = build_from_word(group->ir, row, build_int_type(group->ir));
  return build_op_constant(group->ir, LLVMAnd, low, STENCIL_CHUNK - window->first->size);
}

// Where the window has the element at these coordinates.
static LLVMValueRef build_element_at(struct group *group, const struct staged *staged,
                                     const LLVMValueRef *coordinates) {
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef start = staged->memory, number = group_number(group, coordinates, staged->extents);
  if (staged->window->dense) {
    LLVMValueRef skew =
        build_skew(group, staged->window, build_address(group, staged, coordinates, true, NULL));
    start = build_element(ir, LLVMInt8TypeInContext(build_context(ir)), start, skew);
  }
  return build_element(ir, staged->window->first->type, start, number);
}

static struct loading plan_loading(const struct group *group, const struct staged *staged,
                                   bool in_chunks) {
  const struct nest *nest = group->nest;
  const struct window *window = staged->window;
  int x = plan_axis(nest, 0);
  struct loading loading = {staged, in_chunks, window->first->type, .units = 1,
                            .round = group->shape->threads};
  for (int depth = 0; depth < nest->grid; depth++) {
    loading.extents[depth] = in_chunks && depth == x ? shape_chunks(nest, group->shape, window)
                                                     : shape_extent(group->shape, window, depth);
    loading.units *= loading.extents[depth];
  }
  LLVMTypeRef part = chunk_part(group, window);
  if (in_chunks)
    loading.unit = LLVMVectorType(part, STENCIL_CHUNK / ir_size_of(nest->module, part));
  // Whole rows are worth leaving a few threads idle.
  int64_t row = loading.extents[x], rows = loading.round / row;
  if (!staged->tables && nest->grid > 1 && 8 * rows * row >= 7 * loading.round &&
      loading.units == row * loading.extents[plan_axis(nest, 1)]) {
    loading.rows = rows;
    loading.round = rows * row;
  }
  return loading;
}

static LLVMValueRef load_unit(struct group *group, const struct loading *loading,
                              const LLVMValueRef *coordinates, LLVMValueRef wanted) {
  LLVMBuilderRef ir = group->ir;
  const struct window *window = loading->staged->window;
  int x = plan_axis(group->nest, 0);
  for (int depth = 0; depth < group->nest->grid; depth++)
    if (window->mask >> depth & 1 && !(loading->in_chunks && depth == x))
      wanted = build_op(
          ir, LLVMAnd, wanted,
          build_compare(ir, LLVMIntULT, coordinates[depth], group_extent(group, window, depth)));
  LLVMValueRef address =
      build_address(group, loading->staged, coordinates, loading->in_chunks, wanted);
  if (loading->in_chunks) {
    LLVMValueRef start = build_op_constant(ir, LLVMMul, coordinates[x], STENCIL_CHUNK);
    LLVMValueRef end = build_op(
        ir, LLVMAdd, build_skew(group, window, address),
        build_op_constant(ir, LLVMMul, group_extent(group, window, x), window->first->size));
    wanted = build_op(ir, LLVMAnd, wanted, build_compare(ir, LLVMIntULT, start, end));
    address = build_op(ir, LLVMAdd, address, build_to_word(ir, start));
  }
  return group_load(group, window->first->array, loading->unit, address, wanted);
}

static void store_unit(struct group *group, const struct loading *loading,
                       const LLVMValueRef *coordinates, LLVMValueRef value) {
  LLVMValueRef place;
  if (loading->in_chunks) {
    LLVMValueRef number = group_number(group, coordinates, loading->extents);
    LLVMValueRef offset = build_op_constant(group->ir, LLVMMul, number, STENCIL_CHUNK);
    place = build_element(group->ir, LLVMInt8TypeInContext(build_context(group->ir)),
                          loading->staged->memory, offset);
  } else {
    place = build_element_at(group, loading->staged, coordinates);
  }
  LLVMSetAlignment(LLVMBuildStore(group->ir, value, place),
                   (unsigned)ir_size_of(group->nest->module, loading->unit));
}

static void load_window(struct group *group, const struct staged *staged, bool in_chunks) {
  LLVMBuilderRef ir = group->ir;
  struct loading loading = plan_loading(group, staged, in_chunks);
  int64_t rounds = (loading.units + loading.round - 1) / loading.round;
  int most = in_chunks ? BATCH_OF_CHUNKS : staged->window->dense ? BATCH_AT_EDGES : BATCH;
  int64_t batches = (rounds + most - 1) / most, batch = (rounds + batches - 1) / batches;
  LLVMValueRef units = build_int(ir, loading.units);
  struct built_loop loop = build_loop(ir, build_int(ir, 0), units, batch * loading.round);
  LLVMValueRef first =
      batches > 1 ? build_op(ir, LLVMAdd, loop.counter, group->thread) : group->thread;
  LLVMValueRef works = build_compare(ir, LLVMIntULT, group->thread, build_int(ir, loading.round));
  LLVMValueRef coordinates[BATCH][STENCIL_MAX_DEPTH], exists[BATCH], values[BATCH];
  for (int64_t i = 0; i < batch; i++) {
    LLVMValueRef number = build_op_constant(ir, LLVMAdd, first, i * loading.round);
    exists[i] = build_op(ir, LLVMAnd, works, build_compare(ir, LLVMIntULT, number, units));
    group_coordinates(group, loading.rows ? first : number, loading.extents, coordinates[i]);
    if (loading.rows) {
      LLVMValueRef *row = &coordinates[i][plan_axis(group->nest, 1)];
      *row = build_op_constant(ir, LLVMAdd, *row, i * loading.rows);
    }
    values[i] = load_unit(group, &loading, coordinates[i], exists[i]);
  }
  for (int64_t i = 0; i < batch; i++) {
    LLVMBasicBlockRef after = build_if(ir, exists[i], "stage");
    store_unit(group, &loading, coordinates[i], values[i]);
    build_fall_into(ir, after);
  }
  group_end_sharing(group, loop);
}

// Returns the flags of staging_edges.h, for all the bordered windows together.
static LLVMValueRef check_edges(struct group *group) {
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef flags = group_add_local(group, build_int_type(ir), 1, "edges");
  LLVMBasicBlockRef after = build_if(ir, LLVMBuildIsNull(ir, group->thread, ""), "clear");
  LLVMBuildStore(ir, build_int(ir, 0), flags);
  build_fall_into(ir, after);
  group_barrier(group);
  EACH (window, group->nest->plan->windows)
    if (window->bordered)
      staging_edges_check(
          group, window, ((const struct staged *)map_get(&group->memories, window))->tables, flags);
  group_barrier(group);
  return LLVMBuildLoad2(ir, build_int_type(ir), flags, "");
}

static LLVMValueRef has_flag(const struct group *group, LLVMValueRef flags, enum edges_flag flag) {
  return LLVMBuildIsNotNull(group->ir, build_op_constant(group->ir, LLVMAnd, flags, flag), "");
}

LLVMValueRef staging_load(struct group *group) {
  struct nest *nest = group->nest;
  bool any_bordered = false;
  EACH (window, nest->plan->windows)
    any_bordered |= start_window(group, window, window_at)->tables != NULL;
  LLVMValueRef flags = any_bordered ? check_edges(group) : NULL;
  EACH (window, nest->plan->windows) {
    const struct staged *staged = map_get(&group->memories, window);
    LLVMBasicBlockRef loaded = build_block(group->ir, "loaded");
    if (window->bordered && window->dense) {
      LLVMBasicBlockRef whole =
          build_if(group->ir, has_flag(group, flags, EDGES_BROKEN_ROWS), "broken");
      load_window(group, staged, false);
      LLVMBuildBr(group->ir, loaded);
      LLVMPositionBuilderAtEnd(group->ir, whole);
    }
    load_window(group, staged, window->dense);
    build_fall_into(group->ir, loaded);
  }
  if (nest->plan->windows.count)
    group_barrier(group);
  return flags ? has_flag(group, flags, EDGES_MISFIT) : NULL;
}

LLVMValueRef staging_read(struct group *group, const struct access *access) {
  const struct window *window = plan_for(group->nest, access)->window;
  const int *offsets = plan_for(group->nest, access)->offsets;
  LLVMValueRef place[STENCIL_MAX_DEPTH];
  for (int depth = 0; depth < group->nest->grid; depth++)
    place[depth] = group_shift(group, group->local[depth], offsets[depth] - window->low[depth]);
  LLVMValueRef element = build_element_at(group, map_get(&group->memories, window), place);
  return LLVMBuildLoad2(group->ir, access->type, element, "");
}

// A dense row crosses in aligned chunks, by vector loads, and so lies in local memory with a skew:
// as far from the start of its first chunk as it does in global memory. Any other crosses element
// by element. Either way a thread starts a batch of loads before it waits for the first.
// Most groups have a whole tile, with its halo well within the buffer, and load it without tests.
#include "passes/kernel/gpu/staging.h"

#include "passes/kernel/gpu/staging_edges.h"
#include "passes/plan/shape_sizes.h"

enum { BATCH = 6, BATCH_OF_CHUNKS = 4, BATCH_AT_EDGES = 2, BATCH_OF_WHOLE = 8 };

enum { ROWS_PER_CHUNK = STENCIL_CHUNK / (int)sizeof(int32_t) }; // of the table of skews

struct staged {
  const struct window *window;
  int64_t extents[STENCIL_MAX_DEPTH]; // of its memory, in elements
  LLVMValueRef memory;
  const LLVMValueRef *tables; // if it is bordered
  LLVMValueRef skews;         // a table with that of each row, if it is also dense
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
  if (window->bordered && window->dense)
    staged->skews = group_add_local(group, build_int_type(group->ir),
                                    (shape_rows(nest, group->shape, window) + ROWS_PER_CHUNK - 1) &
                                        -ROWS_PER_CHUNK,
                                    arena_print(nest->arena, "tile%d.skews", number));
  if (staged->skews) // a run loads those of its rows together, in whole chunks
    LLVMSetAlignment(staged->skews, STENCIL_CHUNK);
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

// The extents of the window, with one element for each row.
static void find_rows(const struct group *group, const struct staged *staged, int64_t *rows) {
  memcpy(rows, staged->extents, sizeof staged->extents);
  rows[plan_axis(group->nest, 0)] = 1;
}

static LLVMValueRef find_skew(struct group *group, const struct staged *staged,
                              const LLVMValueRef *coordinates) {
  return build_skew(group, staged->window, build_address(group, staged, coordinates, true, NULL));
}

static LLVMValueRef skew_at(const struct group *group, const struct staged *staged,
                            const LLVMValueRef *coordinates) {
  int64_t rows[STENCIL_MAX_DEPTH];
  find_rows(group, staged, rows);
  return group_local_at(group, staged->skews, group_number(group, coordinates, rows));
}

static void fill_skews(struct group *group, const struct staged *staged) {
  int64_t rows[STENCIL_MAX_DEPTH];
  LLVMValueRef coordinates[STENCIL_MAX_DEPTH];
  find_rows(group, staged, rows);
  struct sharing share =
      group_share_out(group, shape_rows(group->nest, group->shape, staged->window));
  LLVMBasicBlockRef after = build_if(group->ir, share.in_range, "skew");
  group_coordinates(group, share.number, rows, coordinates);
  LLVMBuildStore(group->ir, find_skew(group, staged, coordinates),
                 skew_at(group, staged, coordinates));
  build_fall_into(group->ir, after);
  group_end_sharing(group, share.loop);
}

// Where the window has the element at these coordinates.
static LLVMValueRef build_element_at(struct group *group, const struct staged *staged,
                                     const LLVMValueRef *coordinates) {
  LLVMBuilderRef ir = group->ir;
  LLVMTypeRef type = staged->window->first->type;
  int64_t constant = 0;
  LLVMValueRef number =
      group_peel_constant(group_number(group, coordinates, staged->extents), 1, &constant);
  LLVMValueRef element = LLVMBuildGEP2(ir, type, staged->memory, &number, 1, "");
  if (staged->window->dense) {
    LLVMValueRef skew = staged->skews ? LLVMBuildLoad2(ir, build_int_type(ir),
                                                       skew_at(group, staged, coordinates), "")
                                      : find_skew(group, staged, coordinates);
    element = group_pointer_at(group, element, skew);
  }
  return LLVMBuildGEP2(ir, type, element, (LLVMValueRef[]){build_int(ir, constant)}, 1, "");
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
  if (nest->grid > 1 && 8 * rows * row >= (staged->tables ? 6 : 7) * loading.round &&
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
    LLVMValueRef end =
        build_op_constant(ir, LLVMMul, group_extent(group, window, x), window->first->size);
    end = build_op_constant(ir, LLVMAdd, end, STENCIL_CHUNK - window->first->size); // any skew
    wanted = build_op(ir, LLVMAnd, wanted, build_compare(ir, LLVMIntULT, start, end));
    address = build_op(ir, LLVMAdd, address, build_to_word(ir, start));
  }
  return group_load(group, window->first->array, loading->unit, address, wanted);
}

static void store_chunk(struct group *group, const struct loading *loading, LLVMValueRef number,
                        LLVMValueRef value) {
  LLVMValueRef place = build_element(group->ir, loading->unit, loading->staged->memory, number);
  LLVMSetAlignment(LLVMBuildStore(group->ir, value, place), STENCIL_CHUNK);
}

static void store_unit(struct group *group, const struct loading *loading,
                       const LLVMValueRef *coordinates, LLVMValueRef value) {
  if (loading->in_chunks)
    store_chunk(group, loading, group_number(group, coordinates, loading->extents), value);
  else
    LLVMBuildStore(group->ir, value, build_element_at(group, loading->staged, coordinates));
}

// Of the window's first row, in its buffer; and the distance to the next.
static LLVMValueRef find_first_row(struct group *group, const struct staged *staged,
                                   LLVMValueRef *pitch) {
  LLVMValueRef rows[2], coordinates[STENCIL_MAX_DEPTH];
  for (int row = 0; row < 2; row++) {
    for (int depth = 0; depth < group->nest->grid; depth++)
      coordinates[depth] = build_int(group->ir, depth == plan_axis(group->nest, 1) ? row : 0);
    rows[row] = build_address(group, staged, coordinates, true, NULL);
  }
  *pitch = build_op(group->ir, LLVMSub, rows[1], rows[0]);
  return group_offset(group, staged->window->first->array, rows[0]);
}

static LLVMValueRef is_whole(struct group *group, const struct loading *loading) {
  LLVMBuilderRef ir = group->ir;
  int x = plan_axis(group->nest, 0), y = plan_axis(group->nest, 1);
  LLVMValueRef whole =
      build_op(ir, LLVMAnd,
               build_compare(ir, LLVMIntEQ, group->reach[x], build_int(ir, group->shape->tile[x])),
               build_compare(ir, LLVMIntEQ, group->reach[y], build_int(ir, group->shape->tile[y])));
  LLVMValueRef pitch, first = find_first_row(group, loading->staged, &pitch);
  LLVMValueRef last =
      build_op(ir, LLVMAdd, first, build_op_constant(ir, LLVMMul, pitch, loading->extents[y] - 1));
  LLVMValueRef end =
      build_op_constant(ir, LLVMAdd, last, (loading->extents[x] - 1) * STENCIL_CHUNK);
  whole = build_op(
      ir, LLVMAnd, whole,
      build_compare(ir, LLVMIntSGE, build_op(ir, LLVMOr, first, pitch), build_word(ir, 0)));
  return build_op(ir, LLVMAnd, whole,
                  group_holds(group, loading->staged->window->first->array, end));
}

static void load_whole(struct group *group, const struct loading *loading, int64_t rounds) {
  LLVMBuilderRef ir = group->ir;
  int x = plan_axis(group->nest, 0), y = plan_axis(group->nest, 1);
  LLVMBasicBlockRef idle = build_if(
      ir, build_compare(ir, LLVMIntULT, group->thread, build_int(ir, loading->round)), "works");
  LLVMValueRef coordinates[STENCIL_MAX_DEPTH], values[BATCH_OF_WHOLE], pitch;
  group_coordinates(group, group->thread, loading->extents, coordinates);
  LLVMValueRef offset = find_first_row(group, loading->staged, &pitch), row = coordinates[y];
  offset = build_op(ir, LLVMAdd, offset, build_op(ir, LLVMMul, build_to_word(ir, row), pitch));
  offset =
      build_op(ir, LLVMAdd, offset,
               build_to_word(ir, build_op_constant(ir, LLVMMul, coordinates[x], STENCIL_CHUNK)));
  LLVMValueRef has_last = build_compare(
      ir, LLVMIntULT, group->thread, build_int(ir, loading->units - (rounds - 1) * loading->round));
  for (int64_t i = 0; i < rounds; i++) {
    LLVMValueRef pointer = group_buffer_at(group, loading->staged->window->first->array->index,
                                           build_op_constant(ir, LLVMAnd, offset, -STENCIL_CHUNK));
    values[i] = group_load_if(group, loading->unit, pointer,
                              i < rounds - 1 ? build_truth(ir, true) : has_last);
    offset = build_op(ir, LLVMAdd, offset, build_op_constant(ir, LLVMMul, pitch, loading->rows));
  }
  for (int64_t i = 0; i < rounds; i++) {
    if (i == rounds - 1) {
      LLVMBasicBlockRef last = build_block(ir, "last");
      LLVMBuildCondBr(ir, has_last, last, idle);
      LLVMPositionBuilderAtEnd(ir, last);
    }
    store_chunk(group, loading, group_shift(group, group->thread, i * loading->round), values[i]);
  }
  build_fall_into(ir, idle);
}

static void load_window(struct group *group, const struct staged *staged, bool in_chunks) {
  LLVMBuilderRef ir = group->ir;
  struct loading loading = plan_loading(group, staged, in_chunks);
  int64_t rounds = (loading.units + loading.round - 1) / loading.round;
  int most = in_chunks ? BATCH_OF_CHUNKS : staged->window->dense ? BATCH_AT_EDGES : BATCH;
  LLVMBasicBlockRef loaded = build_block(ir, "window_loaded");
  if (in_chunks && loading.rows && rounds <= BATCH_OF_WHOLE && !staged->tables &&
      !staged->window->first->split.terms.count) {
    LLVMBasicBlockRef otherwise = build_if(ir, is_whole(group, &loading), "whole");
    load_whole(group, &loading, rounds);
    LLVMBuildBr(ir, loaded);
    LLVMPositionBuilderAtEnd(ir, otherwise);
    most = BATCH_AT_EDGES;
  }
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
      if (staged->tables) // which are read even for a row that does not exist
        *row = build_min(ir, *row, build_int(ir, loading.extents[plan_axis(group->nest, 1)] - 1));
    }
    values[i] = load_unit(group, &loading, coordinates[i], exists[i]);
  }
  for (int64_t i = 0; i < batch; i++) {
    LLVMBasicBlockRef after = build_if(ir, exists[i], "stage");
    store_unit(group, &loading, coordinates[i], values[i]);
    build_fall_into(ir, after);
  }
  group_end_sharing(group, loop);
  build_fall_into(ir, loaded);
}

// Returns the flags of staging_edges.h, for all the bordered windows together.
static LLVMValueRef check_edges(struct group *group) {
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef flags = group_add_local(group, build_int_type(ir), 1, "edges");
  LLVMBasicBlockRef after = build_if(ir, LLVMBuildIsNull(ir, group->thread, ""), "clear");
  LLVMBuildStore(ir, build_int(ir, 0), flags);
  build_fall_into(ir, after);
  group_barrier(group);
  EACH (window, group->nest->plan->windows) {
    const struct staged *staged = map_get(&group->memories, window);
    if (window->bordered)
      staging_edges_check(group, window, staged->tables, flags);
    if (staged->skews)
      fill_skews(group, staged);
  }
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

// A dense row crosses in aligned chunks, by vector loads, and so lies in local memory as far from
// the start of its first chunk as it does in global memory. Any other tile crosses element by
// element. Either way a thread starts a batch of loads before it waits for the first.
#include "passes/staging.h"

#include "passes/edges.h"
#include "passes/shapes.h"

enum { BATCH = 6, BATCH_OF_CHUNKS = 4 };

struct staged {
  const struct tile *tile;
  LLVMTypeRef unit;                   // that is loaded: a chunk or an element
  int64_t extents[STENCIL_MAX_DEPTH]; // in units
  int64_t units, chunks;              // in all, and in a row if they are chunks
  LLVMValueRef memory;
  const LLVMValueRef *tables; // if it is bordered
};

static struct staged *start_tile(struct group *group, const struct tile *tile, int number) {
  struct nest *nest = group->nest;
  struct staged *staged = NEW(nest->arena, struct staged);
  *staged = (struct staged){.tile = tile,
                            .unit = tile->first->type,
                            .units = 1,
                            .chunks = shape_chunks(nest, group->shape, tile)};
  for (int depth = 0; depth < nest->grid; depth++) {
    staged->extents[depth] = staged->chunks && depth == nest_axis(nest, 0)
                                 ? staged->chunks
                                 : shape_extent(group->shape, tile, depth);
    staged->units *= staged->extents[depth];
  }
  LLVMTypeRef part = staged->unit;
  int parts = 1;
  if (staged->chunks) {
    int size = tile->first->size < 4 ? 4 : tile->first->size;
    part = LLVMIntTypeInContext(build_context(group->ir), 8 * size);
    parts = STENCIL_CHUNK / size;
    staged->unit = LLVMVectorType(part, parts);
  }
  staged->memory = group_add_local(group, part, staged->units * parts,
                                   arena_print(nest->arena, "tile%d", number));
  LLVMSetAlignment(staged->memory, staged->chunks ? STENCIL_CHUNK : tile->first->size);
  if (tile->bordered)
    staged->tables = edges_build_tables(group, tile, number);
  map_put(nest->arena, &group->memories, tile, staged);
  return staged;
}

static LLVMValueRef build_byte_at(const struct group *group, const struct staged *staged,
                                  LLVMValueRef offset) {
  return LLVMBuildInBoundsGEP2(group->ir, LLVMInt8TypeInContext(build_context(group->ir)),
                               staged->memory, &offset, 1, "");
}

// Of the element at these coordinates of a regular tile; in chunks, of the first in its row.
static LLVMValueRef build_address(struct group *group, const struct staged *staged,
                                  const LLVMValueRef *coordinates, LLVMValueRef wanted) {
  LLVMValueRef counters[STENCIL_MAX_DEPTH];
  for (int depth = 0; depth < group->nest->grid; depth++) {
    bool is_first = staged->chunks && depth == nest_axis(group->nest, 0);
    counters[depth] =
        group_counter(group, depth, is_first ? group_index(group, 0) : coordinates[depth],
                      staged->tile->low[depth]);
  }
  return group_address(group, staged->tile->first, counters, wanted);
}

// How far an address is into its chunk.
static LLVMValueRef build_skew(const struct group *group, LLVMValueRef address) {
  return build_op_constant(group->ir, LLVMAnd,
                           LLVMBuildTrunc(group->ir, address, LLVMTypeOf(group->thread), ""),
                           STENCIL_CHUNK - 1);
}

// What the points of the grid read along an axis, in elements.
static LLVMValueRef build_extent(const struct group *group, const struct tile *tile, int depth) {
  return build_op_constant(group->ir, LLVMAdd, group->reach[depth],
                           tile->high[depth] - tile->low[depth]);
}

static LLVMValueRef load_unit(struct group *group, const struct staged *staged, LLVMValueRef number,
                              LLVMValueRef wanted, LLVMValueRef *misfit) {
  LLVMBuilderRef ir = group->ir;
  const struct tile *tile = staged->tile;
  int x = nest_axis(group->nest, 0);
  LLVMValueRef coordinates[STENCIL_MAX_DEPTH];
  group_coordinates(group, number, staged->extents, coordinates);
  for (int depth = 0; depth < group->nest->grid; depth++)
    if (tile->mask >> depth & 1 && !(staged->chunks && depth == x))
      wanted = build_op(
          ir, LLVMAnd, wanted,
          build_compare(ir, LLVMIntULT, coordinates[depth], build_extent(group, tile, depth)));
  LLVMValueRef address = staged->tables ? edges_address(group, staged->tables, coordinates, misfit)
                                        : build_address(group, staged, coordinates, wanted);
  if (staged->chunks) {
    LLVMValueRef start = build_op_constant(ir, LLVMMul, coordinates[x], STENCIL_CHUNK);
    LLVMValueRef end =
        build_op(ir, LLVMAdd, build_skew(group, address),
                 build_op_constant(ir, LLVMMul, build_extent(group, tile, x), tile->first->size));
    wanted = build_op(ir, LLVMAnd, wanted, build_compare(ir, LLVMIntULT, start, end));
    address = build_op(ir, LLVMAdd, address, LLVMBuildZExt(ir, start, build_word_type(ir), ""));
  }
  return group_load(group, tile->first->array, staged->unit, address, wanted);
}

static void load_tile(struct group *group, const struct staged *staged, LLVMValueRef flag) {
  LLVMBuilderRef ir = group->ir;
  int64_t threads = group->shape->threads, size = ir_size_of(group->nest->module, staged->unit);
  int64_t rounds = (staged->units + threads - 1) / threads;
  int64_t batches = (rounds - 1) / (staged->chunks ? BATCH_OF_CHUNKS : BATCH) + 1;
  int64_t batch = (rounds + batches - 1) / batches;
  struct built_loop loop =
      build_loop(ir, group_index(group, 0), group_index(group, staged->units), batch * threads);
  LLVMValueRef first =
      batches > 1 ? build_op(ir, LLVMAdd, loop.counter, group->thread) : group->thread;
  LLVMValueRef numbers[BATCH], exists[BATCH], values[BATCH], misfit = build_truth(ir, false);
  for (int64_t i = 0; i < batch; i++) {
    numbers[i] = build_op_constant(ir, LLVMAdd, first, i * threads);
    exists[i] = ((batches - 1) * batch + i + 1) * threads <= staged->units
                    ? build_truth(ir, true)
                    : build_compare(ir, LLVMIntULT, numbers[i], group_index(group, staged->units));
    values[i] = load_unit(group, staged, numbers[i], exists[i], &misfit);
  }
  for (int64_t i = 0; i < batch; i++) {
    LLVMBasicBlockRef after = build_if(ir, exists[i], "stage");
    LLVMValueRef place =
        build_byte_at(group, staged, build_op_constant(ir, LLVMMul, numbers[i], size));
    LLVMSetAlignment(LLVMBuildStore(ir, values[i], place), (unsigned)size);
    build_fall_into(ir, after);
  }
  if (staged->tables) {
    LLVMBasicBlockRef after = build_if(ir, misfit, "misfit");
    LLVMBuildAtomicRMW(ir, LLVMAtomicRMWBinOpOr, flag, group_index(group, 1),
                       LLVMAtomicOrderingMonotonic, false);
    build_fall_into(ir, after);
  }
  group_end_sharing(group, loop);
}

static LLVMValueRef new_flag(const struct group *group) {
  LLVMValueRef flag = group_add_local(group, LLVMTypeOf(group->thread), 1, "misfit");
  LLVMBasicBlockRef after =
      build_if(group->ir, LLVMBuildIsNull(group->ir, group->thread, ""), "clear");
  LLVMBuildStore(group->ir, group_index(group, 0), flag);
  build_fall_into(group->ir, after);
  return flag;
}

LLVMValueRef staging_load(struct group *group) {
  struct nest *nest = group->nest;
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef flag = NULL;
  EACH (tile, nest->tiles)
    if (start_tile(group, tile, tile_at)->tables && !flag)
      flag = new_flag(group);
  if (flag)
    group_barrier(group);
  EACH (tile, nest->tiles)
    load_tile(group, map_get(&group->memories, tile), flag);
  if (nest->tiles.count)
    group_barrier(group);
  return flag ? LLVMBuildIsNotNull(ir, LLVMBuildLoad2(ir, LLVMTypeOf(group->thread), flag, ""), "")
              : NULL;
}

LLVMValueRef staging_read(struct group *group, const struct access *access) {
  const struct staged *staged = map_get(&group->memories, access->tile);
  LLVMBuilderRef ir = group->ir;
  int shifts[STENCIL_MAX_DEPTH];
  int64_t extents[STENCIL_MAX_DEPTH];
  LLVMValueRef coordinates[STENCIL_MAX_DEPTH];
  for (int depth = 0; depth < group->nest->grid; depth++) {
    shifts[depth] = access->offsets[depth] - access->tile->low[depth];
    extents[depth] = staged->extents[depth];
    coordinates[depth] = build_op_constant(ir, LLVMAdd, group->local[depth], shifts[depth]);
  }
  if (staged->chunks)
    extents[nest_axis(group->nest, 0)] *= STENCIL_CHUNK / access->size;
  LLVMValueRef place = staged->memory;
  if (staged->chunks)
    place = build_byte_at(group, staged,
                          build_skew(group, build_address(group, staged, coordinates, NULL)));
  LLVMValueRef number = group_number(group, extents, shifts);
  return LLVMBuildLoad2(ir, access->type,
                        LLVMBuildInBoundsGEP2(ir, access->type, place, &number, 1, ""), "");
}

// A tile without terms is its first access, continued into the halo. A bordered one cannot be:
// `x > 0 ? x - 1 : 0`, `x` and `x < last ? x + 1 : x` are three functions, and each covers a
// different end of the halo. But each address is a sum with one part for each axis. So the group
// first makes a table for each axis, of the bytes that each row or column of the tile adds, taken
// from every access that reads there. If two of them disagree, as a clamp and a wrap do at the
// edge, the tile is a misfit and the group reads global memory. Nothing rests on the planner's
// guess, and a border is resolved once for a row or column rather than once for an access.
#include "passes/staging.h"

#include "passes/evaluator.h"
#include "passes/tiles.h"
#include "passes/windows.h"

#define MISFIT INT64_MIN // in a table

// What some accesses of a tile share along one axis. It is measured from its `anchor`, the value
// that it has where those accesses read the middle of the grid.
struct track {
  const struct form *part;
  int offset;
  LLVMValueRef anchor;
};
typedef LIST(struct track) track_list;

struct axis_evaluator {
  struct evaluator evaluator; // first, for its callback
  struct group *group;
  LLVMValueRef counter;
};

static LLVMValueRef give(struct evaluator *evaluator, LLVMValueRef value) {
  struct axis_evaluator *own = (struct axis_evaluator *)evaluator;
  if (nest_is_invariant(evaluator->nest, value))
    return copier_value(&own->group->point.copier, value);
  return form_is_counter(value) ? own->counter : NULL;
}

// A form that depends on one counter at most.
static LLVMValueRef evaluate(struct group *group, const struct form *form, LLVMValueRef counter) {
  struct axis_evaluator own = {{.given = give}, group, counter};
  evaluator_start(&own.evaluator, group->nest);
  return form_build(group->ir, form, copier_callback, &own);
}

static LLVMValueRef add_track(struct group *group, track_list *tracks, const struct access *access,
                              int depth) {
  struct track track = {windows_part(group->nest, access, depth), access->offsets[depth], NULL};
  EACH (old, *tracks)
    if (old.part == track.part && old.offset == track.offset)
      return old.anchor;
  LLVMValueRef middle = build_op_constant(group->ir, LLVMLShr, group_loop(group, depth, true), 1);
  const struct tile *tile = access->tile;
  int centre = (tile->low[depth] + tile->high[depth]) / 2;
  track.anchor = evaluate(group, track.part,
                          build_op_constant(group->ir, LLVMAdd, middle, centre - track.offset));
  PUSH(group->nest->arena, *tracks, track);
  return track.anchor;
}

// Returns the address of the middle, and whether the accesses disagree about that.
static LLVMValueRef find_tracks(struct group *group, const struct tile *tile, track_list *tracks,
                                LLVMValueRef *differs) {
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef middle = NULL;
  *differs = LLVMConstNull(LLVMInt1TypeInContext(build_context(ir)));
  EACH (access, group->nest->accesses) {
    if (access->tile != tile)
      continue;
    LLVMValueRef address = evaluate(group, access->pattern.origin, NULL);
    for (int depth = 0; depth < group->nest->grid; depth++)
      if (tile->mask >> depth & 1)
        address = build_op(ir, LLVMAdd, address, add_track(group, &tracks[depth], access, depth));
    if (middle)
      *differs = build_op(ir, LLVMOr, *differs, build_compare(ir, LLVMIntNE, address, middle));
    else
      middle = address;
  }
  return middle;
}

// The distance from the middle of the tile's row or column at `place`, from the corner. Only the
// points of this group have a say.
static LLVMValueRef build_distance(struct group *group, track_list tracks, int depth,
                                   LLVMValueRef place, LLVMValueRef *differs) {
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef points =
      build_min(ir, build_op(ir, LLVMSub, group_loop(group, depth, true), group->corner[depth]),
                build_word(ir, group->nest->gpu_tile[depth]));
  LLVMValueRef distance = build_word(ir, 0), known = LLVMConstNull(LLVMTypeOf(*differs));
  EACH (track, tracks) {
    LLVMValueRef point = build_op_constant(ir, LLVMAdd, place, -track.offset);
    LLVMValueRef reads = build_compare(ir, LLVMIntULT, point, points);
    LLVMValueRef own =
        evaluate(group, track.part, build_op(ir, LLVMAdd, group->corner[depth], point));
    own = build_op(ir, LLVMSub, own, track.anchor);
    *differs = build_op(ir, LLVMOr, *differs,
                        build_op(ir, LLVMAnd, build_op(ir, LLVMAnd, known, reads),
                                 build_compare(ir, LLVMIntNE, own, distance)));
    distance = LLVMBuildSelect(ir, reads, own, distance, "");
    known = build_op(ir, LLVMOr, known, reads);
  }
  return distance;
}

// Returns the tables, by depth. The first also holds the middle, so that their sum is an address.
static LLVMValueRef *build_tables(struct group *group, const struct tile *tile, int number) {
  struct nest *nest = group->nest;
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef *tables = NEW_ARRAY(nest->arena, LLVMValueRef, nest->grid);
  int64_t longest = 0;
  for (int depth = 0; depth < nest->grid; depth++)
    if (tiles_extent(nest, tile, depth) > longest)
      longest = tiles_extent(nest, tile, depth);

  LLVMValueRef index, in_range, differs;
  track_list tracks[STENCIL_MAX_DEPTH] = {0};
  struct built_loop loop = group_share_out(group, longest, &index, &in_range);
  LLVMBasicBlockRef after = build_if(ir, in_range, "resolve");
  LLVMValueRef start = find_tracks(group, tile, tracks, &differs);
  for (int depth = 0; depth < nest->grid; depth++) {
    if (!(tile->mask >> depth & 1))
      continue;
    int64_t extent = tiles_extent(nest, tile, depth);
    tables[depth] = group_add_local(group, build_word_type(ir), extent,
                                    arena_print(nest->arena, "tile%d.axis%d", number, depth));
    LLVMBasicBlockRef next =
        build_if(ir, build_compare(ir, LLVMIntSLT, index, build_word(ir, extent)), "axis");
    LLVMValueRef place = build_op_constant(ir, LLVMAdd, index, tile->low[depth]);
    LLVMValueRef entry =
        build_op(ir, LLVMAdd, start, build_distance(group, tracks[depth], depth, place, &differs));
    LLVMBuildStore(ir, LLVMBuildSelect(ir, differs, build_word(ir, MISFIT), entry, ""),
                   group_local_at(group, tables[depth], index));
    build_fall_into(ir, next);
    start = build_word(ir, 0);
    differs = LLVMConstNull(LLVMTypeOf(differs));
  }
  build_fall_into(ir, after);
  group_end_sharing(group, loop);
  return tables;
}

static LLVMValueRef address_from_tables(const struct group *group, const LLVMValueRef *tables,
                                        const LLVMValueRef *coordinates, LLVMValueRef flag) {
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef address = build_word(ir, 0);
  LLVMValueRef misfit = LLVMConstNull(LLVMInt1TypeInContext(build_context(ir)));
  for (int depth = 0; depth < group->nest->grid; depth++) {
    if (!tables[depth])
      continue;
    LLVMValueRef entry = LLVMBuildLoad2(
        ir, build_word_type(ir), group_local_at(group, tables[depth], coordinates[depth]), "");
    address = build_op(ir, LLVMAdd, address, entry);
    misfit =
        build_op(ir, LLVMOr, misfit, build_compare(ir, LLVMIntEQ, entry, build_word(ir, MISFIT)));
  }
  LLVMBasicBlockRef after = build_if(ir, misfit, "misfit");
  LLVMBuildAtomicRMW(ir, LLVMAtomicRMWBinOpOr, flag,
                     LLVMConstInt(LLVMInt32TypeInContext(build_context(ir)), 1, false),
                     LLVMAtomicOrderingMonotonic, false);
  build_fall_into(ir, after);
  return address;
}

static LLVMValueRef address_of_first(struct group *group, const struct tile *tile,
                                     const LLVMValueRef *coordinates) {
  for (int depth = 0; depth < group->nest->grid; depth++)
    copier_set(
        &group->point.copier, group->nest->loops.items[depth]->counter,
        build_op_constant(group->ir, LLVMAdd,
                          build_op(group->ir, LLVMAdd, group->corner[depth], coordinates[depth]),
                          tile->low[depth]));
  return point_address(&group->point, tile->first);
}

// A halo's corner, or a row beyond the grid, may lie outside the array; no point reads those.
static void load_tile(struct group *group, const struct tile *tile, int number,
                      const LLVMValueRef *tables, LLVMValueRef flag) {
  struct nest *nest = group->nest;
  LLVMBuilderRef ir = group->ir;
  const struct access *first = tile->first;
  LLVMValueRef memory = group_add_local(group, first->type, tile->elements,
                                        arena_print(nest->arena, "tile%d", number));
  map_put(nest->arena, &group->memories, tile, memory);

  LLVMValueRef element, wanted, coordinates[STENCIL_MAX_DEPTH];
  int64_t extents[STENCIL_MAX_DEPTH];
  for (int depth = 0; depth < nest->grid; depth++)
    extents[depth] = tiles_extent(nest, tile, depth);
  struct built_loop loop = group_share_out(group, tile->elements, &element, &wanted);
  group_coordinates(group, element, extents, coordinates);
  LLVMValueRef offset = group_offset(group, first->array,
                                     tables ? address_from_tables(group, tables, coordinates, flag)
                                            : address_of_first(group, tile, coordinates));
  LLVMValueRef last =
      build_op_constant(ir, LLVMAdd, group_buffer_size(group, first->array), -first->size);
  LLVMValueRef aligned = build_compare(
      ir, LLVMIntEQ, build_op_constant(ir, LLVMAnd, offset, first->size - 1), build_word(ir, 0));
  wanted = build_op(ir, LLVMAnd, wanted,
                    build_op(ir, LLVMAnd, aligned, build_compare(ir, LLVMIntULE, offset, last)));
  LLVMBasicBlockRef after = build_if(ir, wanted, "stage");
  LLVMBuildStore(
      ir, LLVMBuildLoad2(ir, first->type, group_buffer_at(group, first->array->index, offset), ""),
      group_local_at(group, memory, element));
  build_fall_into(ir, after);
  group_end_sharing(group, loop);
}

static LLVMValueRef new_flag(const struct group *group, LLVMTypeRef type) {
  LLVMValueRef flag = group_add_local(group, type, 1, "misfit");
  LLVMBasicBlockRef after =
      build_if(group->ir, LLVMBuildIsNull(group->ir, group->thread, ""), "clear");
  LLVMBuildStore(group->ir, LLVMConstNull(type), flag);
  build_fall_into(group->ir, after);
  return flag;
}

LLVMValueRef staging_load(struct group *group) {
  struct nest *nest = group->nest;
  LLVMBuilderRef ir = group->ir;
  LLVMTypeRef flag_type = LLVMInt32TypeInContext(build_context(ir));
  LLVMValueRef flag = NULL;
  struct map tables = {0};
  EACH (tile, nest->tiles)
    if (tile->bordered)
      map_put(nest->arena, &tables, tile, build_tables(group, tile, tile_at));
  if (tables.count) {
    flag = new_flag(group, flag_type);
    group_barrier(group);
  }
  EACH (tile, nest->tiles)
    load_tile(group, tile, tile_at, map_get(&tables, tile), flag);
  if (nest->tiles.count)
    group_barrier(group);
  return flag ? LLVMBuildIsNotNull(ir, LLVMBuildLoad2(ir, flag_type, flag, ""), "") : NULL;
}

LLVMValueRef staging_read(const struct group *group, const struct access *access) {
  const struct nest *nest = group->nest;
  const struct tile *tile = access->tile;
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef index = build_word(ir, 0);
  int64_t scale = 1, offset = 0;
  for (int place = nest->grid - 1; place >= 0; place--) {
    int depth = nest->order[place];
    if (!(tile->mask >> depth & 1))
      continue;
    index =
        build_op(ir, LLVMAdd, index, build_op_constant(ir, LLVMMul, group->local[depth], scale));
    offset += (access->offsets[depth] - tile->low[depth]) * scale;
    scale *= tiles_extent(nest, tile, depth);
  }
  index = build_op_constant(ir, LLVMAdd, index, offset);
  return LLVMBuildLoad2(ir, access->type,
                        group_local_at(group, map_get(&group->memories, tile), index), "");
}

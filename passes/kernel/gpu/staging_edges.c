// A window without terms is its first access, continued into the halo. A bordered one cannot be:
// `x > 0 ? x - 1 : 0`, `x` and `x < last ? x + 1 : x` are three functions, and each covers a
// different end of the halo. But each address is a sum with one part for each axis. So the group
// first makes a table for each axis, of the bytes that each row or column of the window adds, taken
// from every access that reads there. If two of them disagree, as a clamp and a wrap do at the
// edge, the window is a misfit and the group reads global memory. Nothing rests on the planner's
// guess, and a border is resolved once for a row or column rather than once for an access.
#include "passes/kernel/gpu/staging_edges.h"

#include "passes/kernel/evaluator.h"
#include "passes/plan/shape_sizes.h"
#include "passes/plan/windows.h"

#define MISFIT INT64_MIN // in a table

// What some accesses of a window share along one axis. It is measured from its `anchor`, the value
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
  const struct access_plan *planned = plan_for(group->nest, access);
  struct track track = {windows_part(group->nest, access, depth), planned->offsets[depth], NULL};
  EACH (old, *tracks)
    if (old.part == track.part && old.offset == track.offset)
      return old.anchor;
  LLVMValueRef middle = build_op_constant(group->ir, LLVMLShr, group_loop(group, depth, true), 1);
  int centre = (planned->window->low[depth] + planned->window->high[depth]) / 2;
  track.anchor = evaluate(group, track.part,
                          build_op_constant(group->ir, LLVMAdd, middle, centre - track.offset));
  PUSH(group->nest->arena, *tracks, track);
  return track.anchor;
}

// Returns the address of the middle, and whether the accesses disagree about that.
static LLVMValueRef find_tracks(struct group *group, const struct window *window,
                                track_list *tracks, LLVMValueRef *differs) {
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef middle = NULL;
  *differs = build_truth(ir, false);
  EACH (access, group->nest->accesses) {
    if (plan_for(group->nest, access)->window != window)
      continue;
    LLVMValueRef address = evaluate(group, access->split.origin, NULL);
    for (int depth = 0; depth < group->nest->grid; depth++)
      if (window->mask >> depth & 1)
        address = build_op(ir, LLVMAdd, address, add_track(group, &tracks[depth], access, depth));
    if (middle)
      *differs = build_op(ir, LLVMOr, *differs, build_compare(ir, LLVMIntNE, address, middle));
    else
      middle = address;
  }
  return middle;
}

// The distance from the middle of the window's row or column at `place`, from the corner. Only the
// points of this group have a say.
static LLVMValueRef build_distance(struct group *group, track_list tracks, int depth,
                                   LLVMValueRef place, LLVMValueRef *differs) {
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef distance = build_word(ir, 0), known = build_truth(ir, false);
  EACH (track, tracks) {
    LLVMValueRef point = build_op_constant(ir, LLVMAdd, place, -track.offset);
    LLVMValueRef reads = build_compare(ir, LLVMIntULT, point, group->reach[depth]);
    LLVMValueRef own = evaluate(group, track.part, group_counter(group, depth, point, 0));
    own = build_op(ir, LLVMSub, own, track.anchor);
    *differs = build_op(ir, LLVMOr, *differs,
                        build_op(ir, LLVMAnd, build_op(ir, LLVMAnd, known, reads),
                                 build_compare(ir, LLVMIntNE, own, distance)));
    distance = LLVMBuildSelect(ir, reads, own, distance, "");
    known = build_op(ir, LLVMOr, known, reads);
  }
  return distance;
}

// The first also holds the middle, so that their sum is an address.
LLVMValueRef *staging_edges_build_tables(struct group *group, const struct window *window,
                                         int number) {
  struct nest *nest = group->nest;
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef *tables = NEW_ARRAY(nest->arena, LLVMValueRef, nest->grid);
  int64_t longest = 0;
  for (int depth = 0; depth < nest->grid; depth++)
    if (shape_extent(group->shape, window, depth) > longest)
      longest = shape_extent(group->shape, window, depth);

  track_list tracks[STENCIL_MAX_DEPTH] = {0};
  struct sharing share = group_share_out(group, longest);
  LLVMBasicBlockRef after = build_if(ir, share.in_range, "resolve");
  LLVMValueRef index = share.number, differs;
  LLVMValueRef start = find_tracks(group, window, tracks, &differs);
  for (int depth = 0; depth < nest->grid; depth++) {
    if (!(window->mask >> depth & 1))
      continue;
    int64_t extent = shape_extent(group->shape, window, depth);
    tables[depth] = group_add_local(group, build_word_type(ir), extent,
                                    arena_print(nest->arena, "tile%d.axis%d", number, depth));
    LLVMBasicBlockRef next =
        build_if(ir, build_compare(ir, LLVMIntSLT, index, build_int(ir, extent)), "axis");
    LLVMValueRef place = build_op_constant(ir, LLVMAdd, index, window->low[depth]);
    LLVMValueRef entry =
        build_op(ir, LLVMAdd, start, build_distance(group, tracks[depth], depth, place, &differs));
    LLVMBuildStore(ir, LLVMBuildSelect(ir, differs, build_word(ir, MISFIT), entry, ""),
                   group_local_at(group, tables[depth], index));
    build_fall_into(ir, next);
    start = build_word(ir, 0);
    differs = build_truth(ir, false);
  }
  build_fall_into(ir, after);
  group_end_sharing(group, share.loop);
  return tables;
}

static LLVMValueRef read_table(const struct group *group, LLVMValueRef table, LLVMValueRef index) {
  return LLVMBuildLoad2(group->ir, build_word_type(group->ir), group_local_at(group, table, index),
                        "");
}

static void raise_if(const struct group *group, LLVMValueRef condition, LLVMValueRef flags,
                     int flag) {
  LLVMBasicBlockRef after = build_if(group->ir, condition, "raise");
  LLVMBuildAtomicRMW(group->ir, LLVMAtomicRMWBinOpOr, flags, build_int(group->ir, flag),
                     LLVMAtomicOrderingMonotonic, false);
  build_fall_into(group->ir, after);
}

void staging_edges_check(const struct group *group, const struct window *window,
                         const LLVMValueRef *tables, LLVMValueRef flags) {
  LLVMBuilderRef ir = group->ir;
  for (int depth = 0; depth < group->nest->grid; depth++) {
    if (!tables[depth])
      continue;
    struct sharing share = group_share_out(group, shape_extent(group->shape, window, depth));
    LLVMValueRef index = share.number;
    LLVMBasicBlockRef after = build_if(
        ir, build_compare(ir, LLVMIntULT, index, group_extent(group, window, depth)), "check");
    LLVMValueRef entry = read_table(group, tables[depth], index);
    raise_if(group, build_compare(ir, LLVMIntEQ, entry, build_word(ir, MISFIT)), flags,
             EDGES_MISFIT);
    if (window->dense && depth == plan_axis(group->nest, 0)) {
      LLVMValueRef bytes =
          build_op_constant(ir, LLVMMul, build_to_word(ir, index), window->first->size);
      LLVMValueRef dense =
          build_op(ir, LLVMAdd, read_table(group, tables[depth], build_int(ir, 0)), bytes);
      raise_if(group, build_compare(ir, LLVMIntNE, entry, dense), flags, EDGES_BROKEN_ROWS);
    }
    build_fall_into(ir, after);
    group_end_sharing(group, share.loop);
  }
}

LLVMValueRef staging_edges_address(const struct group *group, const LLVMValueRef *tables,
                                   const LLVMValueRef *coordinates) {
  LLVMValueRef address = build_word(group->ir, 0);
  for (int depth = 0; depth < group->nest->grid; depth++)
    if (tables[depth])
      address = build_op(group->ir, LLVMAdd, address,
                         read_table(group, tables[depth], coordinates[depth]));
  return address;
}

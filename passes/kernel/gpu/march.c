// In each turn a plane enters the pipes, the loads of the next one start, and the points of one
// plane run while those are in flight. A thread loads the elements of its own points; the halo
// around them is shared out, and loaded only when its plane is due in local memory.
#include "passes/kernel/gpu/march.h"

#include "passes/kernel/gpu/folds.h"
#include "passes/kernel/gpu/pipes.h"
#include "passes/kernel/gpu/thread_rows.h"
#include "passes/plan/shape_sizes.h"

// An element of the halo that a thread loads in every plane.
struct halo_element {
  LLVMValueRef local[STENCIL_MAX_DEPTH]; // from the corner of the slot
  LLVMValueRef number, exists, wanted;
  LLVMValueRef next; // a variable
};

struct supply {
  struct pipe pipe;   // first, for `memories`
  LLVMValueRef *next; // variables, for each point of a run
  LIST(struct halo_element) halo;
};

static LLVMValueRef read_pipe(struct group *group, const struct access *access) {
  return pipe_read(map_get(&group->memories, plan_for(group->nest, access)->window), group, access);
}

static LLVMValueRef is_below(const struct group *group, LLVMValueRef index, LLVMValueRef end,
                             int64_t more) {
  return build_compare(group->ir, LLVMIntULT, index,
                       build_op_constant(group->ir, LLVMAdd, end, more));
}

// Steps over the `gap` coordinates from `start` on.
static LLVMValueRef skip(const struct group *group, LLVMValueRef index, int start, int64_t gap) {
  return LLVMBuildSelect(group->ir, is_below(group, index, build_int(group->ir, start), 0), index,
                         build_op_constant(group->ir, LLVMAdd, index, gap), "");
}

// The halo's whole rows come first, and then the ends of the others.
static struct halo_element find_in_halo(const struct group *group, const struct pipe *pipe,
                                        LLVMValueRef index) {
  LLVMBuilderRef ir = group->ir;
  const int64_t *tile = group->shape->tile;
  int x = plan_axis(group->nest, 0), y = plan_axis(group->nest, 1);
  int64_t width = pipe->extents[x], ends = width > tile[x] ? width - tile[x] : 1;
  int64_t in_rows = width * (pipe->extents[y] - tile[y]);
  LLVMValueRef is_in_row = is_below(group, index, build_int(ir, in_rows), 0);
  LLVMValueRef rest = build_op_constant(ir, LLVMAdd, index, -in_rows);
  struct halo_element element = {
      .exists = is_below(group, index, build_int(ir, pipe->elements), -tile[x] * tile[y])};
  element.local[x] = LLVMBuildSelect(
      ir, is_in_row, build_op_constant(ir, LLVMURem, index, width),
      skip(group, build_op_constant(ir, LLVMURem, rest, ends), pipe->margin[x], tile[x]), "");
  element.local[y] = LLVMBuildSelect(
      ir, is_in_row,
      skip(group, build_op_constant(ir, LLVMUDiv, index, width), pipe->margin[y], tile[y]),
      build_op_constant(ir, LLVMAdd, build_op_constant(ir, LLVMUDiv, rest, ends), pipe->margin[y]),
      "");
  element.number = group_number(group, element.local, pipe->extents);
  return element;
}

// Whether a point of the grid may read the element at these coordinates of a slot.
static LLVMValueRef is_read(const struct group *group, const struct pipe *pipe,
                            const LLVMValueRef *local) {
  LLVMBuilderRef ir = group->ir;
  LLVMValueRef near = build_truth(ir, true), abreast = build_truth(ir, pipe->has_corners);
  for (int axis = 0; axis < 2; axis++) {
    int depth = plan_axis(group->nest, axis);
    LLVMValueRef extent = group_extent(group, pipe->window, depth);
    near = build_op(ir, LLVMAnd, near, is_below(group, local[depth], extent, 0));
    LLVMValueRef point = build_op_constant(ir, LLVMAdd, local[depth], -pipe->margin[depth]);
    abreast = build_op(ir, LLVMOr, abreast, is_below(group, point, group->reach[depth], 0));
  }
  return build_op(ir, LLVMAnd, near, abreast);
}

static struct supply *start_supply(struct group *group, const struct window *window, int number) {
  struct nest *nest = group->nest;
  const struct gpu_shape *shape = group->shape;
  LLVMBuilderRef ir = group->ir;
  struct supply *supply = NEW(nest->arena, struct supply);
  struct pipe *pipe = &supply->pipe;
  *pipe = pipe_plan(nest, shape, window);
  pipes_allocate(pipe, 1, group, arena_print(nest->arena, "planes%d", number));
  map_put(nest->arena, &group->memories, window, supply);
  supply->next = NEW_ARRAY(nest->arena, LLVMValueRef, shape->run);
  for (int in_run = 0; in_run < shape->run; in_run++)
    supply->next[in_run] = build_variable(ir, window->first->type, "next");
  for (int64_t first = 0; pipe->slots && first < pipe->elements - shape_points(nest, shape);
       first += shape->threads) {
    struct halo_element element =
        find_in_halo(group, pipe, build_op_constant(ir, LLVMAdd, group->thread, first));
    element.wanted = build_op(ir, LLVMAnd, element.exists, is_read(group, pipe, element.local));
    element.next = build_variable(ir, window->first->type, "next_halo");
    PUSH(nest->arena, supply->halo, element);
  }
  return supply;
}

// Loads an element of the plane that is `high` ahead of `plane`, if a point reads that plane at
// some distance from `low` to `high`.
static void fetch(struct group *group, const struct pipe *pipe, const LLVMValueRef *local,
                  LLVMValueRef wanted, LLVMValueRef plane, int low, int high,
                  LLVMValueRef variable) {
  LLVMBuilderRef ir = group->ir;
  const struct access *first = pipe->window->first;
  LLVMValueRef counters[STENCIL_MAX_DEPTH];
  for (int depth = 0; depth < group->nest->grid; depth++)
    counters[depth] =
        depth == pipe->march
            ? group_counter(group, depth, plane, high + pipe->centre[depth])
            : group_counter(group, depth, local[depth] ? local[depth] : build_int(ir, 0),
                            pipe->window->low[depth]);
  wanted = build_op(ir, LLVMAnd, wanted,
                    is_below(group, build_op_constant(ir, LLVMAdd, plane, high - low),
                             group->reach[pipe->march], high - low));
  LLVMValueRef address = group_address(group, first, counters, wanted);
  LLVMBuildStore(ir, group_load(group, first->array, first->type, address, wanted), variable);
}

static void advance(struct group *group, const struct supply *supply, LLVMValueRef next_plane) {
  const struct pipe *pipe = &supply->pipe;
  LLVMBuilderRef ir = group->ir;
  LLVMTypeRef type = pipe->window->first->type;
  for (int in_run = 0; in_run < group->shape->run; in_run++) {
    thread_rows_place(group, group->thread, group->shape->run, in_run);
    pipe_push(pipe, group, LLVMBuildLoad2(ir, type, supply->next[in_run], ""));
    pipe_publish(pipe, group);
    LLVMValueRef local[STENCIL_MAX_DEPTH] = {0};
    for (int depth = 0; depth < group->nest->grid; depth++)
      local[depth] = build_op_constant(ir, LLVMAdd, group->local[depth], pipe->margin[depth]);
    fetch(group, pipe, local, is_read(group, pipe, local), next_plane,
          pipe->lead + 1 - pipe->length, pipe->lead, supply->next[in_run]);
  }
  EACH (element, supply->halo) {
    LLVMBasicBlockRef after = build_if(ir, element.exists, "halo");
    LLVMBuildStore(ir, LLVMBuildLoad2(ir, type, element.next, ""),
                   pipe_ring_at(pipe, group, 0, element.number));
    build_fall_into(ir, after);
    fetch(group, pipe, element.local, element.wanted, next_plane, pipe->side_low, pipe->side_high,
          element.next);
  }
}

// The points see a group of one plane.
static void build_plane(struct group *group, int march, LLVMValueRef plane) {
  LLVMValueRef corner = group->corner[march], reach = group->reach[march];
  group->corner[march] = group_counter(group, march, plane, 0);
  group->reach[march] =
      LLVMBuildZExt(group->ir, is_below(group, plane, reach, 0), LLVMTypeOf(reach), "");
  thread_rows_build(group, group->shape->run);
  folds_fold(group);
  group->corner[march] = corner;
  group->reach[march] = reach;
}

void march_build(struct group *group) {
  struct nest *nest = group->nest;
  LLVMBuilderRef ir = group->ir;
  int march = shape_march(nest, group->shape), filling = 0;
  LIST(const struct supply *) supplies = {0};
  EACH (window, nest->plan->windows)
    if (shape_holds(nest, group->shape, window))
      PUSH(nest->arena, supplies, start_supply(group, window, window_at));
  EACH (supply, supplies)
    filling = supply->pipe.length > filling ? supply->pipe.length : filling;
  group->read_window = read_pipe;

  struct built_loop loop = build_loop(
      ir, build_int(ir, 0), build_op_constant(ir, LLVMAdd, group->reach[march], filling), 1);
  group->turn = loop.counter;
  EACH (supply, supplies)
    advance(group, supply, build_op_constant(ir, LLVMAdd, group->turn, 1 - filling));
  group_barrier(group);
  build_plane(group, march, build_op_constant(ir, LLVMAdd, group->turn, -filling));
  EACH (supply, supplies)
    pipe_turn(&supply->pipe, group);
  build_loop_end(ir, loop);
}

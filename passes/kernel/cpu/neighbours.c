// A vector as long as a cache line crosses two of them unless it is aligned, and then costs double.
// So of the loads along a row only the leader is made, and the others are shuffles of its last two
// vectors. No element is loaded that a point does not load.
#include "passes/kernel/cpu/interior.h"
#include "passes/kernel/cpu/widener.h"
#include "passes/plan/blocks.h"
#include "targets/ir/lines.h"

struct leader {
  LLVMValueRef start;  // its pointer at the first point
  LLVMValueRef before; // the variable for its last vector
};

static const struct neighbour *plan_of(const struct widener *widener, const struct access *load) {
  static const struct neighbour none;
  return widener->builder->vector_bytes == LINE_BYTES
             ? &widener->nest->plan->blocks->neighbours[load->index]
             : &none;
}

static LLVMValueRef build_load(const struct widener *widener, const struct access *load,
                               LLVMValueRef pointer, LLVMValueRef points) {
  pointer =
      wide_moved(widener->ir, pointer, build_op_constant(widener->ir, LLVMMul, points, load->size));
  LLVMValueRef vector =
      cpu_build_marked(widener->builder, load, pointer, wide_type(widener, load->type), NULL);
  lines_note(vector, LLVMInstructionGetDebugLoc(load->instruction));
  return vector;
}

LLVMValueRef wide_join(const struct widener *widener, LLVMValueRef before, LLVMValueRef after,
                       int count) {
  int width = (int)widener->width;
  LLVMValueRef lanes[width];
  for (int i = 0; i < width; i++)
    lanes[i] = build_int(widener->ir, width - count + i);
  return LLVMBuildShuffleVector(widener->ir, before, after, LLVMConstVector(lanes, widener->width),
                                "");
}

void wide_start_neighbours(struct widener *widener) {
  struct cpu_builder *builder = widener->builder;
  EACH (load, widener->nest->accesses) {
    const struct access *last = plan_of(widener, load)->last;
    if (!last)
      continue;
    int distance = plan_of(widener, last)->distance;
    struct leader *leader = NEW(widener->nest->arena, struct leader);
    leader->start = cpu_build_shifted(
        builder, load->array, interior_form(&builder->point, builder->counters, load->address));
    leader->before = build_variable(widener->ir, wide_type(widener, load->type), "before");
    LLVMValueRef first =
        build_load(widener, last, leader->start, build_word(widener->ir, -distance));
    LLVMBuildStore(widener->ir, wide_join(widener, first, first, (int)widener->width - distance),
                   leader->before);
    map_put(widener->nest->arena, &widener->leaders, load, leader);
  }
}

void wide_shuffle_neighbours(struct widener *rows, int count, int own, LLVMValueRef points) {
  struct widener *widener = &rows[own];
  EACH (load, widener->nest->accesses) {
    const struct leader *leader = map_get(&widener->leaders, load);
    if (!leader)
      continue;
    LLVMValueRef now = build_load(widener, load, leader->start, points);
    LLVMValueRef before = LLVMBuildLoad2(widener->ir, LLVMTypeOf(now), leader->before, "");
    LLVMBuildStore(widener->ir, now, leader->before);
    for (int row = 0; row < count; row++)
      EACH (other, widener->nest->accesses) {
        int distance = other->is_write || map_get(&rows[row].shuffled, other)
                           ? STENCIL_NONE
                           : blocks_find_distance(widener->nest, load, own - row, other);
        if (distance != STENCIL_NONE)
          map_put(widener->nest->arena, &rows[row].shuffled, other,
                  wide_join(widener, before, now, distance));
      }
  }
}

#include "passes/normalise/depth.h"

#include "passes/support/bridge.h"

static int known_depth(const struct depths *depths, const void *key) {
  return (int)(intptr_t)map_get(&depths->known, key);
}

// Returns whether that is deeper than was known.
static bool raise_depth(struct depths *depths, const void *key, int depth) {
  if (depth <= known_depth(depths, key))
    return false;
  map_put(depths->arena, &depths->known, key, (void *)(intptr_t)depth);
  return true;
}

static void measure(struct depths *depths, LLVMValueRef function) {
  struct flow *flow = flow_analyse(function);
  for (int i = 0; i < flow_block_count(flow); i++) {
    int depth = 0;
    EACH_INSTRUCTION (call, flow_block(flow, i))
      if (ir_callee(call) && ir_callee(call) != function &&
          known_depth(depths, ir_callee(call)) > depth)
        depth = known_depth(depths, ir_callee(call));
    struct flow_loop *loop = flow_loop_of(flow, flow_block(flow, i));
    while (loop && raise_depth(depths, flow_header(loop), ++depth))
      loop = flow_parent(loop);
    raise_depth(depths, function, depth);
  }
  flow_free(flow);
}

int depth_of_loop(struct depths *depths, LLVMValueRef function, struct flow_loop *loop) {
  depths->walk.arena = depths->arena;
  depths->walk.follows = bridge_can_copy_callee;
  value_list unknown = call_graph_walk(&depths->walk, function);
  EACH (next, unknown)
    measure(depths, next);
  return known_depth(depths, flow_header(loop));
}

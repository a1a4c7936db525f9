#include "passes/plan/pipe_sizes.h"

#include "passes/plan/shape_sizes.h"

int pipe_count_sides(const struct nest *nest, const struct access *access, const int *offsets,
                     int march) {
  int sides = 0;
  for (int depth = 0; depth < nest->grid; depth++)
    sides += depth != march && plan_for(nest, access)->offsets[depth] != offsets[depth];
  return sides;
}

// The column that serves the most accesses.
static const int *find_centre(const struct nest *nest, const struct window *window, int march) {
  const int *centre = plan_for(nest, window->first)->offsets;
  int most = 0;
  EACH (candidate, nest->accesses) {
    int served = 0;
    for (int i = 0; plan_for(nest, candidate)->window == window && i < nest->accesses.count; i++) {
      const struct access *access = nest->accesses.items[i];
      served += plan_for(nest, access)->window == window &&
                !pipe_count_sides(nest, access, plan_for(nest, candidate)->offsets, march);
    }
    if (served > most) {
      most = served;
      centre = plan_for(nest, candidate)->offsets;
    }
  }
  return centre;
}

static void find_sides(const struct nest *nest, struct pipe *pipe) {
  EACH (access, nest->accesses) {
    int sides = pipe_count_sides(nest, access, pipe->centre, pipe->march);
    int plane = plan_for(nest, access)->offsets[pipe->march] - pipe->centre[pipe->march];
    if (!sides || plan_for(nest, access)->window != pipe->window)
      continue;
    pipe->side_low = pipe->slots && pipe->side_low < plane ? pipe->side_low : plane;
    pipe->side_high = pipe->slots && pipe->side_high > plane ? pipe->side_high : plane;
    pipe->slots = pipe->side_high - pipe->side_low + 2;
    pipe->has_corners |= sides > 1;
  }
}

struct pipe pipe_plan(const struct nest *nest, const struct gpu_shape *shape,
                      const struct window *window) {
  const struct fusion *fusion = nest->plan->fusion;
  bool is_fused = shape->form == SHAPE_FUSED;
  struct pipe pipe = {.window = window, .march = shape_march(nest, shape), .elements = 1};
  int march = pipe.march;
  memcpy(pipe.centre, is_fused ? fusion->centre : find_centre(nest, window, march),
         sizeof pipe.centre);
  find_sides(nest, &pipe);
  pipe.lead = is_fused ? fusion->above[march] : window->high[march] - pipe.centre[march];
  // All the steps share one barrier, so a step sees its neighbours' values a turn late.
  pipe.delay = is_fused;
  if (pipe.slots && pipe.lead < pipe.side_high + pipe.delay)
    pipe.lead = pipe.side_high + pipe.delay;
  int oldest = pipe.lead + pipe.centre[march] - window->low[march];
  pipe.length = 1 + (is_fused && oldest < 2 * pipe.lead ? 2 * pipe.lead : oldest);
  for (int depth = 0; depth < nest->grid; depth++) {
    if (depth == march)
      pipe.extents[depth] = 1;
    else if (is_fused) // a thread for each point, and for each step's halo
      pipe.extents[depth] = shape->tile[depth] +
                            (int64_t)shape->steps * (fusion->below[depth] + fusion->above[depth]);
    else
      pipe.extents[depth] = shape_extent(shape, window, depth);
    pipe.margin[depth] = is_fused || depth == march ? 0 : pipe.centre[depth] - window->low[depth];
    pipe.elements *= pipe.extents[depth];
  }
  return pipe;
}

#include "rt/access/traffic.h"

#include "rt/access/view.h"

#include <string.h>

// More than any machine has, and few enough to add up.
static const int64_t most_bytes = (int64_t)1 << 48;

static void add_view(struct traffic *traffic, const struct view *view) {
  struct range *hull = &traffic->hull;
  *hull = traffic->bytes
              ? (struct range){min64(hull->low, view->low), max64(hull->high, view->high)}
              : (struct range){view->low, view->high};
  double bytes = (double)traffic->bytes + (double)box_size(&view->box, ~0u) * view->access->size;
  int64_t most = min64(hull->high - hull->low, most_bytes);
  traffic->bytes = bytes < (double)most ? (int64_t)bytes : most;
}

int64_t traffic_list(const struct launch *launch, struct traffic (*arrays)[2]) {
  const struct stencil_nest *nest = launch->nest;
  memset(arrays, 0, (size_t)nest->array_count * sizeof *arrays);
  for (const struct view *view = launch->views; view < launch->views + nest->access_count; view++)
    for (int writes = 0; writes < 2 && view_is_kernels(view) && !view->wild; writes++)
      if (view_has(view, writes ? STENCIL_WRITE : STENCIL_READ))
        add_view(&arrays[view->access->array][writes], view);
  int64_t bytes = 0;
  for (int i = 0; i < nest->array_count; i++)
    bytes += arrays[i][0].bytes + arrays[i][1].bytes;
  return bytes;
}

int64_t traffic_bytes(const struct launch *launch) {
  struct traffic arrays[launch->nest->array_count + 1][2];
  return traffic_list(launch, arrays);
}

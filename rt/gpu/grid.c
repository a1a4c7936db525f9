#include "rt/gpu/grid.h"

#include "rt/cpu/pieces.h"
#include "rt/driver/library.h"
#include "rt/gpu/transfer.h"
#include "rt/site/site.h"

#include <stdlib.h>

// A unit holds about so many threads of a marching kernel, or of a fused one.
enum {
  UNIT_THREADS = 1024,
  FUSED_UNIT_THREADS = 768,
  MOST_WAVES = 4,
  LEAST_UNITS = 8,
  MOST_PLANES = 512
};

// Needs the device's lock.
static struct loaded_kernel *load(const struct stencil_nest *nest,
                                  const struct stencil_variant *variant, struct device *device) {
  shared_lock();
  struct site *site = site_of(nest);
  struct loaded_kernel *loaded = site ? site->kernels : NULL;
  while (loaded && (loaded->device != device || loaded->variant != variant))
    loaded = loaded->next;
  bool is_new = !loaded && site && (loaded = calloc(1, sizeof *loaded));
  if (is_new) {
    *loaded = (struct loaded_kernel){.next = site->kernels,
                                     .next_of_device = device->kernels,
                                     .site = site,
                                     .device = device,
                                     .variant = variant};
    device->kernels = site->kernels = loaded;
  }
  shared_unlock();

  if (is_new)
    loaded->handle =
        device->driver->load(device->handle, variant->images, (size_t)variant->image_count,
                             variant->entry, &loaded->error);
  return loaded;
}

bool grid_load(const struct stencil_nest *nest, const struct stencil_variant *variant,
               struct device *device, struct grid_kernel *kernel, struct driver_error *error) {
  pthread_mutex_lock(&device->lock);
  struct loaded_kernel *loaded = load(nest, variant, device);
  pthread_mutex_unlock(&device->lock);
  if (!loaded || !loaded->handle)
    return driver_fail(error, "%s", loaded ? loaded->error.text : "out of memory");
  *kernel =
      (struct grid_kernel){loaded->handle, variant->shapes[device->driver->kind], loaded, NULL};
  return true;
}

bool grid_launch_groups(const struct grid_call *call, const struct grid_kernel *kernel,
                        const int64_t groups[3], struct driver_error *error) {
  struct driver_launch launch = {
      .groups = {(uint32_t)groups[0], (uint32_t)groups[1], (uint32_t)groups[2]},
      .group_size = {(uint32_t)kernel->shape.threads, 1, 1},
      .buffers = call->buffers,
      .buffer_count = (size_t)call->buffer_count,
      .words = call->words + call->first_words,
      .word_count = (size_t)(call->word_count - call->first_words)};
  return DEVICE_CALL(call->device, launch, kernel->handle, &launch, error);
}

static int64_t count_along(const struct grid_call *call, int64_t axis) {
  int64_t depth = call->order[call->loops - 1 - axis];
  return call->end[depth] - call->first[depth];
}

// Long marches spend least on filling their pipes, but there must be groups for the whole device.
// So they run in few waves, of which the last must not be half empty. A fused group has long pipes,
// and may run in one.
static int64_t choose_planes(const struct grid_call *call, const struct stencil_shape *shape) {
  bool fuses = shape->steps > 1;
  int64_t wave = max64(call->device->traits.units, LEAST_UNITS) *
                 max64((fuses ? FUSED_UNIT_THREADS : UNIT_THREADS) / shape->threads, 1);
  int64_t count = count_along(call, shape->march), least = shape->tile[shape->march], columns = 1;
  for (int64_t axis = 0; axis < shape->march; axis++)
    columns *= divide_up(count_along(call, axis), shape->tile[axis]);
  int64_t best = 0, least_turns = INT64_MAX;
  for (int64_t waves = fuses ? 1 : 2; waves <= MOST_WAVES; waves++) {
    int64_t marches = min64(waves * wave / columns, count / least);
    marches = max64(marches, divide_up(count, MOST_PLANES));
    int64_t planes = divide_up(count, marches);
    int64_t turns = divide_up(marches * columns, wave) * (planes + least / 2);
    if (turns < least_turns) {
      least_turns = turns;
      best = planes;
    }
  }
  return best;
}

bool grid_launch(struct grid_call *call, const struct grid_kernel *kernel,
                 struct driver_error *error) {
  int64_t first[STENCIL_MAX_DEPTH], most[STENCIL_MAX_DEPTH], groups[3] = {1, 1, 1};
  int64_t *box = grid_launch_words(call) - 2 * call->loops;
  struct stencil_shape shape = kernel->shape;
  for (int64_t depth = 0; depth < call->loops; depth++)
    if ((first[depth] = call->first[depth]) >= call->end[depth])
      return true;
  if (shape.march != STENCIL_NONE)
    grid_launch_words(call)[STENCIL_PLANES] = shape.tile[shape.march] = choose_planes(call, &shape);
  do {
    for (int64_t axis = 0; axis < call->loops; axis++) {
      int64_t depth = call->order[call->loops - 1 - axis];
      most[depth] = axis < 3 ? shape.tile[axis] * DRIVER_MAX_GROUPS : 1;
      box[2 * depth] = first[depth];
      box[2 * depth + 1] = call->end[depth];
      if (axis < 3)
        groups[axis] =
            divide_up(min64(most[depth], call->end[depth] - first[depth]), shape.tile[axis]);
    }
    if (!grid_launch_groups(call, kernel, groups, error))
      return false;
  } while (pieces_next_tile(call->order, call->loops, call->first, call->end, most, first));
  return true;
}

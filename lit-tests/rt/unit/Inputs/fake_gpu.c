#include "fake_gpu.h"

#include "rt/gpu.h"
#include "rt/library.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 128, JUNK = 0xa5 };

struct fake_gpu fake_gpu;

static bool succeeds(struct driver_error *error) {
  return ++fake_gpu.calls != fake_gpu.failing_call || driver_fail(error, "the device failed");
}

static void *load(void *device, const struct stencil_image *images, size_t image_count,
                  const char *entry, struct driver_error *error) {
  (void)images, (void)image_count, (void)entry;
  fake_gpu.loads++;
  return succeeds(error) ? device : NULL;
}

// The size is exact, so AddressSanitizer catches a transfer or a kernel that strays.
static void *allocate(void *device, size_t size, struct driver_error *error) {
  (void)device;
  void *buffer = NULL;
  if (!succeeds(error))
    return NULL;
  CHECK(size > 0 && posix_memalign(&buffer, ALIGNMENT, size) == 0);
  fake_gpu.buffers++;
  return memset(buffer, JUNK, size);
}

static void release(void *device, void *buffer) {
  (void)device;
  fake_gpu.buffers--;
  free(buffer);
}

static bool upload(void *device, void *buffer, size_t offset, const void *from, size_t size,
                   struct driver_error *error) {
  (void)device;
  memcpy((char *)buffer + offset, from, size);
  fake_gpu.uploaded += (int64_t)size;
  return succeeds(error);
}

static bool download(void *device, void *buffer, size_t offset, void *to, size_t size,
                     struct driver_error *error) {
  (void)device;
  bool succeeded = succeeds(error);
  memcpy(to, (char *)buffer + offset, succeeded ? size : size / 2);
  fake_gpu.downloaded += (int64_t)size;
  return succeeded;
}

static bool launch(void *device, void *kernel, const struct driver_launch *call,
                   struct driver_error *error) {
  const struct stencil_nest *nest = &model.nest;
  const int64_t *box = call->words + nest->kernel_words, *arrays = box + 2 * nest->grid;
  void *arguments[DRIVER_MAX_ARGUMENTS];
  CHECK(kernel == device && driver_prepare_launch(call, arguments, error));
  CHECK(call->buffer_count == (size_t)(nest->array_count + (nest->state_words != 0)));
  CHECK(call->words + call->word_count == arrays + 2 * nest->array_count);
  CHECK(memcmp(call->words, model.words, (size_t)nest->kernel_words * sizeof(int64_t)) == 0);
  fake_gpu.launches++;
  if (fake_gpu.on_launch)
    fake_gpu.on_launch();

  int64_t shifts[MODEL_PARTS];
  for (int array = 0; array < nest->array_count; array++) {
    shifts[array] = (int64_t)call->buffers[array] - arrays[2 * array];
    CHECK(shifts[array] % ALIGNMENT == 0);
  }
  int64_t first[STENCIL_MAX_DEPTH] = {0}, end[STENCIL_MAX_DEPTH], counters[STENCIL_MAX_DEPTH];
  for (int64_t axis = 0; axis < nest->grid; axis++) {
    int64_t depth = nest->order[nest->grid - 1 - axis], count = box[2 * depth + 1];
    int64_t tile = axis < 3 ? nest->gpu_tile[depth] : 1, groups = axis < 3 ? call->groups[axis] : 1;
    first[depth] = box[2 * depth];
    CHECK(first[depth] + (groups - 1) * tile < count);
    end[depth] = min64(first[depth] + groups * tile, count);
  }
  memcpy(counters, first, sizeof counters);
  do {
    if (fake_gpu.on_point)
      fake_gpu.on_point(counters, nest->state_words ? call->buffers[nest->array_count] : NULL);
    else
      model_run_point(counters, shifts);
  } while (model_next_point(first, end, counters));
  return succeeds(error);
}

void fake_gpu_start(void) {
  static const struct driver driver = {.name = "fake",
                                       .load = load,
                                       .allocate = allocate,
                                       .release = release,
                                       .upload = upload,
                                       .download = download,
                                       .launch = launch};
  static const struct stencil_image image = {.kind = STENCIL_SPIRV, .chip = ""};
  fake_gpu = (struct fake_gpu){.device = {.kind = DEVICE_GPU,
                                          .name = "fake:0",
                                          .driver = &driver,
                                          .handle = &fake_gpu,
                                          .lock = PTHREAD_MUTEX_INITIALIZER}};
  model.nest.images = &image;
  model.nest.image_count = model.nest.group_size = 1;
  for (int depth = 0; depth < model.nest.grid; depth++)
    model.nest.gpu_tile[depth] = between(1, 3);
}

bool fake_gpu_run(void) {
  CHECK(model_check(VIEW_TIGHT));
  bool done = gpu_run(&model.launch, &fake_gpu.device);
  CHECK(fake_gpu.buffers == 0);
  return done;
}

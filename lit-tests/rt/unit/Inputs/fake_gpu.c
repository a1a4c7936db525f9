#include "fake_gpu.h"

#include "rt/driver/library.h"
#include "rt/gpu/resident.h"
#include "rt/gpu/run.h"
#include "rt/legality/setups.h"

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

// Returns whether the call is to do its work, which is not to say that it will succeed.
static bool starts(struct driver_error *error) {
  if (fake_gpu.fails_early && fake_gpu.calls + 1 == fake_gpu.failing_call)
    return succeeds(error);
  return error->started = true;
}

struct memory {
  void *device;
  size_t size;
  char *bytes;
};

// The size is exact, so AddressSanitizer catches a transfer or a kernel that strays.
static void *allocate(void *device, size_t size, struct driver_error *error) {
  if (!succeeds(error))
    return NULL;
  if (fake_gpu.capacity && fake_gpu.allocated + (int64_t)size > fake_gpu.capacity) {
    driver_fail(error, "the device is out of memory");
    return NULL;
  }
  struct memory *memory;
  CHECK(posix_memalign((void **)&memory, ALIGNMENT, sizeof *memory) == 0);
  *memory = (struct memory){device, size, NULL};
  CHECK(size > 0 && posix_memalign((void **)&memory->bytes, ALIGNMENT, size) == 0);
  memset(memory->bytes, JUNK, size);
  fake_gpu.buffers++;
  fake_gpu.allocations++;
  fake_gpu.allocated += (int64_t)size;
  return memory;
}

static char *bytes_of(void *device, const struct memory *memory, size_t offset) {
  CHECK(memory->device == device && offset < memory->size);
  return memory->bytes + offset;
}

static void release(void *device, void *buffer) {
  fake_gpu.buffers--;
  fake_gpu.allocated -= (int64_t)((struct memory *)buffer)->size;
  free(bytes_of(device, buffer, 0));
  free(buffer);
}

static bool copy_rectangle(void *device, void *buffer, size_t offset, void *host,
                           const struct driver_rectangle *shape, struct driver_error *error) {
  CHECK(shape->width > 0 && shape->row_pitch >= shape->width);
  CHECK(shape->plane_pitch % shape->row_pitch == 0 &&
        shape->plane_pitch >= shape->rows * shape->row_pitch);
  bool spared = !shape->to_device && fake_gpu.spares_downloads;
  if (!spared && !starts(error))
    return false;
  bool succeeded = spared || succeeds(error);
  for (size_t plane = 0; plane < shape->planes; plane++)
    for (size_t row = 0; row < shape->rows; row++) {
      size_t skip = plane * shape->plane_pitch + row * shape->row_pitch;
      char *here = (char *)host + skip, *there = bytes_of(device, buffer, offset + skip);
      memcpy(shape->to_device ? there : here, shape->to_device ? here : there,
             succeeded ? shape->width : shape->width / 2);
    }
  ++*(shape->to_device ? &fake_gpu.uploads : &fake_gpu.downloads);
  *(shape->to_device ? &fake_gpu.uploaded : &fake_gpu.downloaded) +=
      (int64_t)(shape->width * shape->rows * shape->planes);
  return succeeded;
}

static bool upload(void *device, void *buffer, size_t offset, const void *from, size_t size,
                   struct driver_error *error) {
  struct driver_rectangle shape = {size, 1, 1, size, size, true};
  return copy_rectangle(device, buffer, offset, (void *)from, &shape, error);
}

static bool download(void *device, void *buffer, size_t offset, void *to, size_t size,
                     struct driver_error *error) {
  struct driver_rectangle shape = {size, 1, 1, size, size, false};
  return copy_rectangle(device, buffer, offset, to, &shape, error);
}

static bool copy(void *device, void *to, size_t to_offset, void *from, size_t from_offset,
                 size_t size, struct driver_error *error) {
  CHECK(size > 0 &&
        (to != from || to_offset + size <= from_offset || from_offset + size <= to_offset));
  if (!starts(error))
    return false;
  memcpy(bytes_of(device, to, to_offset), bytes_of(device, from, from_offset), size);
  fake_gpu.copies++;
  return succeeds(error);
}

static bool fill(void *device, void *buffer, size_t offset, unsigned char byte, size_t size,
                 struct driver_error *error) {
  if (!starts(error))
    return false;
  memset(bytes_of(device, buffer, offset), byte, size);
  return succeeds(error);
}

static void fold_pieces(const struct driver_launch *call, const int64_t *words, int64_t *states) {
  const struct stencil_nest *nest = &model.nest;
  int64_t *piece = states + words[STENCIL_ALL_SEGMENTS] * nest->state_words;
  int64_t length = words[STENCIL_PIECE_SEGMENTS], row_length = words[STENCIL_ROW_SEGMENTS];
  CHECK(call->groups[0] == words[STENCIL_ROW_PIECES] && call->groups[2] == 1);
  for (int64_t row = 0; row < call->groups[1]; row++)
    for (int64_t x = 0; x < call->groups[0]; x++, piece += nest->state_words) {
      memcpy(piece, nest->identity, (size_t)nest->state_words * sizeof *piece);
      for (int64_t at = x * length; at < min64((x + 1) * length, row_length); at++)
        nest->combine(piece, states + (row * row_length + at) * nest->state_words);
    }
}

static bool launch(void *device, void *kernel, const struct driver_launch *call,
                   struct driver_error *error) {
  const struct stencil_nest *nest = &model.nest;
  const int64_t *arrays = call->words + nest->kernel_words;
  const int64_t *box = arrays + 2 * nest->array_count + nest->private_count;
  void *arguments[DRIVER_MAX_ARGUMENTS];
  CHECK(kernel == device && driver_prepare_launch(call, arguments, error));
  CHECK(call->buffer_count == (size_t)nest->array_count + 1);
  const int64_t *words = box + 2 * nest->grid;
  const struct stencil_shape *shape = model_variant(STENCIL_ON_GPU)->shapes;
  CHECK(call->words + call->word_count == words + STENCIL_LAUNCH_WORDS);
  CHECK(memcmp(call->words, model.words, (size_t)nest->kernel_words * sizeof(int64_t)) == 0);
  if (!starts(error))
    return false;
  if (nest->state_words && words[STENCIL_PIECE_SEGMENTS]) {
    fold_pieces(call, words, (int64_t *)bytes_of(device, call->buffers[nest->array_count], 0));
    return succeeds(error);
  }
  fake_gpu.launches++;
  if (fake_gpu.on_launch)
    fake_gpu.on_launch();

  int64_t shifts[MODEL_PARTS];
  for (int array = 0; array < nest->array_count; array++) {
    shifts[array] = (int64_t)bytes_of(device, call->buffers[array], 0) - arrays[2 * array];
    CHECK(shifts[array] % ALIGNMENT == 0);
  }
  int64_t first[STENCIL_MAX_DEPTH] = {0}, end[STENCIL_MAX_DEPTH], counters[STENCIL_MAX_DEPTH];
  for (int64_t axis = 0; axis < nest->grid; axis++) {
    int64_t depth = nest->order[nest->grid - 1 - axis], count = box[2 * depth + 1];
    int64_t tile = axis == shape->march ? words[STENCIL_PLANES] : axis < 3 ? shape->tile[axis] : 1;
    int64_t groups = axis < 3 ? call->groups[axis] : 1;
    first[depth] = box[2 * depth];
    CHECK(first[depth] + (groups - 1) * tile < count);
    end[depth] = min64(first[depth] + groups * tile, count);
  }
  memcpy(counters, first, sizeof counters);
  do {
    if (fake_gpu.on_point)
      fake_gpu.on_point(counters,
                        nest->state_words
                            ? (int64_t *)bytes_of(device, call->buffers[nest->array_count], 0)
                            : NULL);
    else
      model_run_point(counters, shifts);
  } while (model_next_point(first, end, counters));
  return succeeds(error);
}

void fake_gpu_add_image(void) {
  static const struct stencil_image image = {.kind = STENCIL_SPIRV, .chip = ""};
  static const struct stencil_shape shapes[] = {{1, {1, 2, 3}, STENCIL_NONE, 1},
                                                {1, {2, 3, 1}, STENCIL_NONE, 1},
                                                {1, {3, 1, 2}, STENCIL_NONE, 1},
                                                {1, {2, 1, 2}, 2, 1}};
  *model_variant(STENCIL_ON_GPU) =
      (struct stencil_variant){.flags = STENCIL_ON_GPU,
                               .images = &image,
                               .image_count = 1,
                               .entry = "",
                               .shapes = &shapes[between(0, model.nest.grid < 3 ? 2 : 3)]};
}

void fake_gpu_start(void) {
  static const struct driver driver = {.name = "fake",
                                       .load = load,
                                       .allocate = allocate,
                                       .release = release,
                                       .upload = upload,
                                       .download = download,
                                       .copy_rectangle = copy_rectangle,
                                       .copy = copy,
                                       .fill = fill,
                                       .launch = launch};
  resident_discard(RANGES_OF(INT64_MIN / 2, INT64_MAX));
  fake_gpu_release();
  struct device device = {.kind = DEVICE_GPU,
                          .name = "fake:0",
                          .driver = &driver,
                          .handle = &fake_gpu.device,
                          .lock = PTHREAD_MUTEX_INITIALIZER};
  fake_gpu = (struct fake_gpu){.device = device, .second = device};
  fake_gpu.second.handle = &fake_gpu.second;
  fake_gpu_add_image();
}

bool fake_gpu_launch(struct device *device) {
  model_start_launch();
  CHECK(setups_check(&model.launch, VIEW_TIGHT, resident_has_newer, NULL));
  return gpu_run(&model.launch, device);
}

void fake_gpu_release(void) {
  bool spared = fake_gpu.spares_downloads;
  fake_gpu.spares_downloads = true;
  resident_release(&(struct ranges){0});
  fake_gpu.spares_downloads = spared;
  CHECK(fake_gpu.buffers == 0 && !resident_has_buffers());
}

bool fake_gpu_run(void) {
  bool done = fake_gpu_launch(&fake_gpu.device);
  fake_gpu_release();
  return done;
}

// Runs PTX kernels through the CUDA driver API.
//
// The device's primary context is the one that a program's own CUDA code uses, so sharing it costs
// no second context. It is current only during each call, and work goes on a stream that does not
// wait for the program's.
#include "rt/library.h"

#include <stdlib.h>

// One side of a CUDA_MEMCPY2D.
struct cuda_side {
  size_t x, y;
  int memory_type;
  void *host;
  uint64_t device;
  void *array;
  size_t pitch;
};

struct cuda_rectangle {
  struct cuda_side from, to;
  size_t width, height;
};

// Contexts, modules, functions and streams are pointers, and a device address is a uint64_t.
#define CUDA_FUNCTIONS(F)                                                                          \
  F(int, cuInit, unsigned)                                                                         \
  F(int, cuGetErrorString, int, const char **)                                                     \
  F(int, cuDeviceGetCount, int *)                                                                  \
  F(int, cuDeviceGet, int *, int)                                                                  \
  F(int, cuDeviceGetAttribute, int *, int, int)                                                    \
  F(int, cuDevicePrimaryCtxRetain, void **, int)                                                   \
  F(int, cuDevicePrimaryCtxRelease_v2, int)                                                        \
  F(int, cuCtxPushCurrent_v2, void *)                                                              \
  F(int, cuCtxPopCurrent_v2, void **)                                                              \
  F(int, cuStreamCreate, void **, unsigned)                                                        \
  F(int, cuStreamSynchronize, void *)                                                              \
  F(int, cuModuleLoadDataEx, void **, const void *, unsigned, int *, void **)                      \
  F(int, cuModuleGetFunction, void **, void *, const char *)                                       \
  F(int, cuModuleUnload, void *)                                                                   \
  F(int, cuMemAlloc_v2, uint64_t *, size_t)                                                        \
  F(int, cuMemFree_v2, uint64_t)                                                                   \
  F(int, cuMemcpyHtoDAsync_v2, uint64_t, const void *, size_t, void *)                             \
  F(int, cuMemcpyDtoHAsync_v2, void *, uint64_t, size_t, void *)                                   \
  F(int, cuMemcpy2DAsync_v2, const struct cuda_rectangle *, void *)                                \
  F(int, cuMemcpyDtoDAsync_v2, uint64_t, uint64_t, size_t, void *)                                 \
  F(int, cuMemsetD8Async, uint64_t, unsigned char, size_t, void *)                                 \
  F(int, cuLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,       \
    unsigned, void *, void **, void **)

static struct {
  CUDA_FUNCTIONS(LIBRARY_POINTER)
} cuda;

// The unversioned name is left out: it belongs to the toolkit's stub, which is only for linking.
static struct library library = {
    .files = "libcuda.so.1\0",
    .names = CUDA_FUNCTIONS(LIBRARY_NAME),
    .functions = &cuda,
};

enum {
  CU_STREAM_NON_BLOCKING = 1,
  CU_MEMORYTYPE_HOST = 1,
  CU_MEMORYTYPE_DEVICE = 2,
  CU_JIT_ERROR_LOG_BUFFER = 5,
  CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
};

struct cuda_device {
  void *context, *stream;
  int sm; // 90 for compute capability 9.0
  struct float_modes caller_modes;
};

static bool check(const char *call, int status, struct driver_error *error) {
  if (status == 0)
    return true;
  const char *meaning = NULL;
  cuda.cuGetErrorString(status, &meaning);
  return driver_call_failed(error, call, status, meaning);
}

#define CALL(error, name, ...) check(#name, cuda.name(__VA_ARGS__), error)

static bool enter(struct cuda_device *device, struct driver_error *error) {
  device->caller_modes = float_modes_reset();
  if (CALL(error, cuCtxPushCurrent_v2, device->context))
    return true;
  float_modes_restore(device->caller_modes);
  return false;
}

// Undoes `enter` and returns `done`. Work that is done stays so, whether or not the pop succeeds.
static bool leave(struct cuda_device *device, bool done) {
  void *context;
  cuda.cuCtxPopCurrent_v2(&context);
  float_modes_restore(device->caller_modes);
  return done;
}

// Waits for the work, if it was enqueued, and leaves.
static bool finish(struct cuda_device *device, bool enqueued, struct driver_error *error) {
  error->started |= enqueued;
  return leave(device, enqueued && CALL(error, cuStreamSynchronize, device->stream));
}

static void *open_device(int index, struct driver_error *error) {
  int count, id, major, minor;
  if (!CALL(error, cuInit, 0) || !CALL(error, cuDeviceGetCount, &count) ||
      !driver_check_index(index, count, "CUDA device", error) ||
      !CALL(error, cuDeviceGet, &id, index) ||
      !CALL(error, cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
            id) ||
      !CALL(error, cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, id))
    return NULL;
  struct cuda_device *device = driver_calloc(sizeof *device, error);
  if (device && CALL(error, cuDevicePrimaryCtxRetain, &device->context, id)) {
    device->sm = major * 10 + minor;
    if (enter(device, error) &&
        leave(device, CALL(error, cuStreamCreate, &device->stream, CU_STREAM_NON_BLOCKING)))
      return device;
    cuda.cuDevicePrimaryCtxRelease_v2(id);
  }
  free(device);
  return NULL;
}

static void *cuda_open(int index, struct driver_error *error) {
  return library_open_device(&library, open_device, index, error);
}

// PTX runs on its own chip and all later ones, unless its name has a suffix, as in "sm_90a".
static const struct stencil_image *choose_image(int device_sm, const struct stencil_image *images,
                                                size_t image_count) {
  const struct stencil_image *best = NULL;
  long best_sm = 0;
  for (size_t i = 0; i < image_count; i++) {
    if (images[i].kind != STENCIL_PTX)
      continue;
    char *suffix;
    long sm = strtol(images[i].chip + sizeof "sm_" - 1, &suffix, 10);
    if (sm > best_sm && (*suffix ? sm == device_sm : sm <= device_sm)) {
      best = &images[i];
      best_sm = sm;
    }
  }
  return best;
}

static bool compile(const void *ptx, const char *entry, void **kernel, struct driver_error *error) {
  char log[1024] = "";
  int options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)(sizeof log - 1)}, *module;
  if (!CALL(error, cuModuleLoadDataEx, &module, ptx, 2, options, values)) {
    driver_quote_log(error, log);
    return false;
  }
  if (CALL(error, cuModuleGetFunction, kernel, module, entry))
    return true;
  cuda.cuModuleUnload(module);
  return false;
}

static void *cuda_load(void *opaque, const struct stencil_image *images, size_t image_count,
                       const char *entry, struct driver_error *error) {
  struct cuda_device *device = opaque;
  const struct stencil_image *image = choose_image(device->sm, images, image_count);
  if (!image) {
    driver_fail(error, "the nest has no PTX image for sm_%d", device->sm);
    return NULL;
  }
  void *kernel;
  bool done = enter(device, error) && leave(device, compile(image->bytes, entry, &kernel, error));
  return done ? kernel : NULL;
}

static void *cuda_allocate(void *device, size_t size, struct driver_error *error) {
  uint64_t address;
  bool done =
      enter(device, error) && leave(device, CALL(error, cuMemAlloc_v2, &address, size ? size : 1));
  return done ? (void *)address : NULL;
}

static void cuda_release(void *device, void *buffer) {
  struct driver_error ignored;
  if (enter(device, &ignored))
    leave(device, cuda.cuMemFree_v2((uint64_t)buffer) == 0);
}

static bool cuda_upload(void *opaque, void *buffer, size_t offset, const void *from, size_t size,
                        struct driver_error *error) {
  struct cuda_device *device = opaque;
  if (!enter(device, error))
    return false;
  uint64_t to = (uint64_t)buffer + offset;
  return finish(device, CALL(error, cuMemcpyHtoDAsync_v2, to, from, size, device->stream), error);
}

static bool cuda_download(void *opaque, void *buffer, size_t offset, void *to, size_t size,
                          struct driver_error *error) {
  struct cuda_device *device = opaque;
  if (!enter(device, error))
    return false;
  uint64_t from = (uint64_t)buffer + offset;
  return finish(device, CALL(error, cuMemcpyDtoHAsync_v2, to, from, size, device->stream), error);
}

// Only a copy within the device needs a pitch from cuMemAllocPitch.
static bool cuda_copy_rectangle(void *opaque, void *buffer, size_t offset, void *host,
                                const struct driver_rectangle *shape, struct driver_error *error) {
  struct cuda_device *device = opaque;
  if (!enter(device, error))
    return false;
  size_t plane = 0;
  for (; plane < shape->planes; plane++) {
    size_t skip = plane * shape->plane_pitch;
    struct cuda_side here = {
        .memory_type = CU_MEMORYTYPE_HOST, .host = (char *)host + skip, .pitch = shape->row_pitch};
    struct cuda_side there = {.memory_type = CU_MEMORYTYPE_DEVICE,
                              .device = (uint64_t)buffer + offset + skip,
                              .pitch = shape->row_pitch};
    struct cuda_rectangle copy = {shape->to_device ? here : there, shape->to_device ? there : here,
                                  shape->width, shape->rows};
    if (!CALL(error, cuMemcpy2DAsync_v2, &copy, device->stream))
      break;
  }
  return finish(device, plane > 0, error) && plane == shape->planes;
}

static bool cuda_copy(void *opaque, void *to, size_t to_offset, void *from, size_t from_offset,
                      size_t size, struct driver_error *error) {
  struct cuda_device *device = opaque;
  if (!enter(device, error))
    return false;
  uint64_t target = (uint64_t)to + to_offset, source = (uint64_t)from + from_offset;
  return finish(device, CALL(error, cuMemcpyDtoDAsync_v2, target, source, size, device->stream),
                error);
}

static bool cuda_fill(void *opaque, void *buffer, size_t offset, unsigned char byte, size_t size,
                      struct driver_error *error) {
  struct cuda_device *device = opaque;
  if (!enter(device, error))
    return false;
  uint64_t to = (uint64_t)buffer + offset;
  return finish(device, CALL(error, cuMemsetD8Async, to, byte, size, device->stream), error);
}

static bool cuda_launch(void *opaque, void *kernel, const struct driver_launch *launch,
                        struct driver_error *error) {
  struct cuda_device *device = opaque;
  void *arguments[DRIVER_MAX_ARGUMENTS];
  if (!driver_prepare_launch(launch, arguments, error) || !enter(device, error))
    return false;
  const uint32_t *groups = launch->groups, *size = launch->group_size;
  bool enqueued = CALL(error, cuLaunchKernel, kernel, groups[0], groups[1], groups[2], size[0],
                       size[1], size[2], 0, device->stream, arguments, NULL);
  return finish(device, enqueued, error);
}

const struct driver cuda_driver = {
    .name = "cuda",
    .open = cuda_open,
    .load = cuda_load,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .upload = cuda_upload,
    .download = cuda_download,
    .copy_rectangle = cuda_copy_rectangle,
    .copy = cuda_copy,
    .fill = cuda_fill,
    .launch = cuda_launch,
};

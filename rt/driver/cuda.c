// Runs PTX kernels through the CUDA driver API.
//
// The device's primary context is the one that a program's own CUDA code uses, so sharing it costs
// no second context. It is current only during each call.
#include "rt/driver/module_api.h"

#include <stdlib.h>

// One side of a CUDA_MEMCPY2D.
struct cuda_side {
  size_t x, y;
  int memory_type;
  void *host, *device, *array;
  size_t pitch;
};

struct cuda_rectangle {
  struct cuda_side from, to;
  size_t width, height;
};

// These are all in CUDA 11.
#define CUDA_FUNCTIONS(F)                                                                          \
  F(int, cuInit, unsigned)                                                                         \
  F(int, cuGetErrorString, int, const char **)                                                     \
  F(int, cuDeviceGetCount, int *)                                                                  \
  F(int, cuDeviceGet, int *, int)                                                                  \
  F(int, cuDeviceGetAttribute, int *, int, int)                                                    \
  F(int, cuDeviceTotalMem_v2, size_t *, int)                                                       \
  F(int, cuDevicePrimaryCtxRetain, void **, int)                                                   \
  F(int, cuDevicePrimaryCtxRelease_v2, int)                                                        \
  F(int, cuCtxPushCurrent_v2, void *)                                                              \
  F(int, cuCtxPopCurrent_v2, void **)                                                              \
  F(int, cuModuleLoadDataEx, void **, const void *, unsigned, int *, void **)                      \
  F(int, cuMemcpy2DAsync_v2, const struct cuda_rectangle *, void *)

static struct {
  CUDA_FUNCTIONS(LIBRARY_POINTER)
  struct module_calls shared;
} cuda;

static const char *explain(int status) {
  const char *meaning = NULL;
  cuda.cuGetErrorString(status, &meaning);
  return meaning;
}

// The unversioned name is left out: it belongs to the toolkit's stub, which is only for linking.
static struct library library = {
    .files = "libcuda.so.1\0",
    .names = CUDA_FUNCTIONS(LIBRARY_NAME) MODULE_FUNCTIONS(MODULE_CUDA_NAME),
    .functions = &cuda,
    .explain = explain,
};

#define CALL(error, name, ...) LIBRARY_CALL(&library, error, cuda.name, __VA_ARGS__)

enum {
  CU_MEMORYTYPE_HOST = 1,
  CU_MEMORYTYPE_DEVICE = 2,
  CU_JIT_ERROR_LOG_BUFFER = 5,
  CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
  CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
  CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO = 87,
};

struct cuda_device {
  struct module_device base;
  void *context;
  int id;
  int sm; // 90 for compute capability 9.0
};

static bool enter(void *device, struct driver_error *error) {
  return CALL(error, cuCtxPushCurrent_v2, ((struct cuda_device *)device)->context);
}

// Work that is done stays so, whether or not the pop succeeds.
static void leave(void *device) {
  (void)device;
  cuda.cuCtxPopCurrent_v2(&(void *){NULL});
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

static bool load(void *opaque, struct stream_kernel *kernel, const struct stencil_image *images,
                 size_t image_count, const char *entry, struct driver_error *error) {
  struct cuda_device *device = opaque;
  const struct stencil_image *image = choose_image(device->sm, images, image_count);
  if (!image)
    return driver_fail(error, "the nest has no PTX image for sm_%d", device->sm);
  char log[1024] = "";
  int options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)(sizeof log - 1)};
  if (CALL(error, cuModuleLoadDataEx, &kernel->module, image->bytes, 2, options, values))
    return module_find_function(&device->base, kernel, entry, error);
  driver_quote_log(error, log);
  return false;
}

// Only a copy within the device needs a pitch from cuMemAllocPitch.
static bool enqueue_rows(void *stream, char *address, const struct command *command,
                         struct driver_error *error) {
  struct cuda_rectangle copy = {.width = command->width, .height = command->rows};
  bool up = command->kind == COMMAND_UPLOAD;
  struct cuda_side *here = up ? &copy.from : &copy.to, *there = up ? &copy.to : &copy.from;
  here->memory_type = CU_MEMORYTYPE_HOST;
  here->host = command->staged;
  here->pitch = command->width;
  there->memory_type = CU_MEMORYTYPE_DEVICE;
  there->device = address;
  there->pitch = command->pitch;
  return CALL(error, cuMemcpy2DAsync_v2, &copy, stream);
}

static bool describe(struct cuda_device *device, struct driver_error *error) {
  static const unsigned char attributes[] = {
      CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
      CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
      CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO};
  int values[sizeof attributes];
  for (size_t i = 0; i < sizeof attributes; i++)
    if (!CALL(error, cuDeviceGetAttribute, &values[i], attributes[i], device->id))
      return false;
  device->sm = values[0] * 10 + values[1];
  device->base.common.traits =
      (struct driver_traits){.units = values[2], .double_ratio = values[3]};
  return CALL(error, cuDeviceTotalMem_v2, &device->base.common.memory_bytes, device->id);
}

static bool open_device(void *opaque, int index, struct driver_error *error) {
  struct cuda_device *device = opaque;
  int count;
  void *context;
  if (!CALL(error, cuInit, 0) || !CALL(error, cuDeviceGetCount, &count) ||
      !driver_check_index(index, count, "CUDA device", error) ||
      !CALL(error, cuDeviceGet, &device->id, index) || !describe(device, error) ||
      !CALL(error, cuDevicePrimaryCtxRetain, &context, device->id))
    return false;
  device->context = context;
  device->base.calls = &cuda.shared;
  device->base.enqueue_rows = enqueue_rows;
  return stream_enter(opaque, error) && stream_leave(opaque, module_create_stream(opaque, error));
}

static void detach(void *opaque) {
  const struct cuda_device *device = opaque;
  if (device->context)
    cuda.cuDevicePrimaryCtxRelease_v2(device->id);
}

static void *cuda_open(int index, struct driver_error *error) {
  static const struct vendor vendor = {
      &library, sizeof(struct cuda_device), &module_stream_calls, open_device, load, enter, leave,
      detach};
  return stream_open(&vendor, index, error);
}

// The first file is made on first use, the second is hidden in some containers, and the third is
// WSL's.
const struct driver cuda_driver = {
    .name = "cuda",
    .kind = STENCIL_PTX,
    .signs = "/dev/nvidiactl\0/proc/driver/nvidia\0/dev/dxg\0",
    .open = cuda_open,
    STREAM_FUNCTIONS,
};

// Runs PTX kernels through the CUDA driver API.
//
// The device's primary context is the one that a program's own CUDA code uses, so sharing it costs
// no second context. It is current only during each call, and work goes on a stream that does not
// wait for the program's.
#include "rt/driver/library.h"
#include "rt/driver/stream.h"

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

// Contexts, modules, functions, streams and events are pointers, and a device address is a
// uint64_t. These names are all in CUDA 11; cuEventElapsedTime_v2 is not.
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
  F(int, cuStreamCreate, void **, unsigned)                                                        \
  F(int, cuStreamDestroy_v2, void *)                                                               \
  F(int, cuStreamSynchronize, void *)                                                              \
  F(int, cuEventCreate, void **, unsigned)                                                         \
  F(int, cuEventDestroy_v2, void *)                                                                \
  F(int, cuEventRecord, void *, void *)                                                            \
  F(int, cuEventSynchronize, void *)                                                               \
  F(int, cuEventElapsedTime, float *, void *, void *)                                              \
  F(int, cuModuleLoadDataEx, void **, const void *, unsigned, int *, void **)                      \
  F(int, cuModuleGetFunction, void **, void *, const char *)                                       \
  F(int, cuModuleUnload, void *)                                                                   \
  F(int, cuMemAlloc_v2, uint64_t *, size_t)                                                        \
  F(int, cuMemFree_v2, uint64_t)                                                                   \
  F(int, cuMemHostRegister_v2, void *, size_t, unsigned)                                           \
  F(int, cuMemHostUnregister, void *)                                                              \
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
  CU_EVENT_DISABLE_TIMING = 2,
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
  struct stream common;
  void *context, *stream;
  int id;
  int sm; // 90 for compute capability 9.0
  struct float_modes caller_modes;
};

struct cuda_kernel {
  void *module, *function;
};

static bool check(const char *call, int status, struct driver_error *error) {
  if (status == 0)
    return true;
  const char *meaning = NULL;
  cuda.cuGetErrorString(status, &meaning);
  return driver_call_failed(error, call, status, meaning);
}

#define CALL(error, name, ...) check(#name, cuda.name(__VA_ARGS__), error)

static bool enter(void *opaque, struct driver_error *error) {
  struct cuda_device *device = opaque;
  device->caller_modes = float_modes_reset();
  if (CALL(error, cuCtxPushCurrent_v2, device->context))
    return true;
  float_modes_restore(device->caller_modes);
  return false;
}

// Work that is done stays so, whether or not the pop succeeds.
static void leave(void *device) {
  void *context;
  cuda.cuCtxPopCurrent_v2(&context);
  float_modes_restore(((struct cuda_device *)device)->caller_modes);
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

static bool compile(const void *ptx, const char *entry, struct cuda_kernel *kernel,
                    struct driver_error *error) {
  char log[1024] = "";
  int options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)(sizeof log - 1)};
  if (!CALL(error, cuModuleLoadDataEx, &kernel->module, ptx, 2, options, values)) {
    driver_quote_log(error, log);
    return false;
  }
  if (CALL(error, cuModuleGetFunction, &kernel->function, kernel->module, entry))
    return true;
  cuda.cuModuleUnload(kernel->module);
  return false;
}

static void *load(void *opaque, const struct stencil_image *images, size_t image_count,
                  const char *entry, struct driver_error *error) {
  struct cuda_device *device = opaque;
  const struct stencil_image *image = choose_image(device->sm, images, image_count);
  if (!image) {
    driver_fail(error, "the nest has no PTX image for sm_%d", device->sm);
    return NULL;
  }
  struct cuda_kernel *kernel = driver_calloc(sizeof *kernel, error);
  if (kernel && compile(image->bytes, entry, kernel, error))
    return kernel;
  free(kernel);
  return NULL;
}

static void unload(void *kernel) {
  cuda.cuModuleUnload(((struct cuda_kernel *)kernel)->module);
  free(kernel);
}

static void *allocate(void *device, size_t size, struct driver_error *error) {
  (void)device;
  uint64_t address;
  return CALL(error, cuMemAlloc_v2, &address, size) ? (void *)address : NULL;
}

static void release(void *device, void *memory) {
  (void)device;
  cuda.cuMemFree_v2((uint64_t)memory);
}

// Memory from cuMemHostAlloc would be unmapped if the program reset the device.
static void *pin(void *device, void *pages, size_t size) {
  (void)device;
  cuda.cuMemHostRegister_v2(pages, size, 0);
  return pages;
}

static void unpin(void *device, void *pages) {
  (void)device;
  cuda.cuMemHostUnregister(pages);
}

// Only a copy within the device needs a pitch from cuMemAllocPitch.
static bool enqueue_rows(void *stream, const struct command *command, struct driver_error *error) {
  struct cuda_side here = {
      .memory_type = CU_MEMORYTYPE_HOST, .host = command->staged, .pitch = command->width};
  struct cuda_side there = {.memory_type = CU_MEMORYTYPE_DEVICE,
                            .device = (uint64_t)command->memory + command->offset,
                            .pitch = command->pitch};
  bool up = command->kind == COMMAND_UPLOAD;
  struct cuda_rectangle copy = {up ? here : there, up ? there : here, command->width,
                                command->rows};
  return CALL(error, cuMemcpy2DAsync_v2, &copy, stream);
}

static bool enqueue(void *stream, const struct command *command, struct driver_error *error) {
  uint64_t address = (uint64_t)command->memory + command->offset;
  size_t width = command->width;
  if (command->rows > 1)
    return enqueue_rows(stream, command, error);
  switch (command->kind) {
  case COMMAND_UPLOAD:
    return CALL(error, cuMemcpyHtoDAsync_v2, address, command->staged, width, stream);
  case COMMAND_DOWNLOAD:
    return CALL(error, cuMemcpyDtoHAsync_v2, command->staged, address, width, stream);
  case COMMAND_COPY:
    return CALL(error, cuMemcpyDtoDAsync_v2, address,
                (uint64_t)command->source + command->source_offset, width, stream);
  case COMMAND_FILL:
    return CALL(error, cuMemsetD8Async, address, command->byte, width, stream);
  case COMMAND_LAUNCH:
    break;
  }
  const uint32_t *groups = command->launch->groups, *size = command->launch->group_size;
  return CALL(error, cuLaunchKernel, ((struct cuda_kernel *)command->kernel)->function, groups[0],
              groups[1], groups[2], size[0], size[1], size[2], 0, stream, command->arguments, NULL);
}

static bool record(void *stream, void **event, bool timed) {
  void *created;
  if (!*event && cuda.cuEventCreate(&created, timed ? 0 : CU_EVENT_DISABLE_TIMING) == 0)
    *event = created;
  return *event && cuda.cuEventRecord(*event, stream) == 0;
}

static bool submit(void *device, struct ticket *ticket, struct driver_error *error) {
  return stream_enqueue_between_events(((struct cuda_device *)device)->stream, ticket, enqueue,
                                       record, error);
}

static bool await(void *device, const struct ticket *ticket, struct driver_error *error) {
  return ticket->marked ? CALL(error, cuEventSynchronize, ticket->end)
                        : CALL(error, cuStreamSynchronize, ((struct cuda_device *)device)->stream);
}

static bool retire(void *device, struct ticket *ticket, struct driver_error *error) {
  (void)device, (void)error;
  float milliseconds;
  if (ticket->timed && cuda.cuEventElapsedTime(&milliseconds, ticket->start, ticket->end) == 0)
    ticket->nanoseconds = (int64_t)(milliseconds * 1e6f);
  return true;
}

static void close_stream(void *device) {
  stream_destroy_events(device, cuda.cuEventDestroy_v2);
  cuda.cuStreamDestroy_v2(((struct cuda_device *)device)->stream);
}

static void detach(void *device) {
  cuda.cuDevicePrimaryCtxRelease_v2(((struct cuda_device *)device)->id);
}

static const struct vendor vendor = {.enter = enter,
                                     .leave = leave,
                                     .load = load,
                                     .unload = unload,
                                     .allocate = allocate,
                                     .release = release,
                                     .pin = pin,
                                     .unpin = unpin,
                                     .submit = submit,
                                     .await = await,
                                     .retire = retire,
                                     .close = close_stream,
                                     .detach = detach};

static bool describe(struct cuda_device *device, int id, struct driver_error *error) {
  int major, minor;
  if (!CALL(error, cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
            id) ||
      !CALL(error, cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, id))
    return false;
  device->id = id;
  device->sm = major * 10 + minor;
  device->common.vendor = &vendor;
  device->common.faults_stick = true;
  return CALL(error, cuDeviceGetAttribute, &device->common.traits.units,
              CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, id) &&
         CALL(error, cuDeviceGetAttribute, &device->common.traits.double_ratio,
              CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, id) &&
         CALL(error, cuDeviceTotalMem_v2, &device->common.memory_bytes, id);
}

static void *open_device(int index, struct driver_error *error) {
  int count, id;
  if (!CALL(error, cuInit, 0) || !CALL(error, cuDeviceGetCount, &count) ||
      !driver_check_index(index, count, "CUDA device", error) ||
      !CALL(error, cuDeviceGet, &id, index))
    return NULL;
  struct cuda_device *device = driver_calloc(sizeof *device, error);
  if (device && describe(device, id, error) &&
      CALL(error, cuDevicePrimaryCtxRetain, &device->context, id)) {
    if (stream_enter(&device->common, error) &&
        stream_leave(&device->common,
                     CALL(error, cuStreamCreate, &device->stream, CU_STREAM_NON_BLOCKING)))
      return device;
    detach(device);
  }
  free(device);
  return NULL;
}

static void *cuda_open(int index, struct driver_error *error) {
  return library_open_device(&library, open_device, index, error);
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

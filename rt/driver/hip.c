// Runs AMDGPU code objects through HIP's module API.
//
// A device's chip is named only in a struct whose layout changes between ROCm releases. So the code
// objects are offered in turn: HIP checks a plain one against the device and returns an error. (For
// an offload bundle without a match, ROCm 5 aborts instead.)
#include "rt/driver/hsaco.h"
#include "rt/driver/library.h"
#include "rt/driver/stream.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

// Modules, functions, streams and events are pointers.
#define HIP_FUNCTIONS(F)                                                                           \
  F(const char *, hipGetErrorString, int)                                                          \
  F(int, hipGetLastError, void)                                                                    \
  F(int, hipPeekAtLastError, void)                                                                 \
  F(int, hipRuntimeGetVersion, int *)                                                              \
  F(int, hipGetDeviceCount, int *)                                                                 \
  F(int, hipGetDevice, int *)                                                                      \
  F(int, hipSetDevice, int)                                                                        \
  F(int, hipDeviceGetAttribute, int *, int, int)                                                   \
  F(int, hipMemGetInfo, size_t *, size_t *)                                                        \
  F(int, hipStreamCreateWithFlags, void **, unsigned)                                              \
  F(int, hipStreamDestroy, void *)                                                                 \
  F(int, hipStreamSynchronize, void *)                                                             \
  F(int, hipEventCreateWithFlags, void **, unsigned)                                               \
  F(int, hipEventDestroy, void *)                                                                  \
  F(int, hipEventRecord, void *, void *)                                                           \
  F(int, hipEventSynchronize, void *)                                                              \
  F(int, hipEventElapsedTime, float *, void *, void *)                                             \
  F(int, hipModuleLoadData, void **, const void *)                                                 \
  F(int, hipModuleGetFunction, void **, void *, const char *)                                      \
  F(int, hipModuleUnload, void *)                                                                  \
  F(int, hipMalloc, void **, size_t)                                                               \
  F(int, hipFree, void *)                                                                          \
  F(int, hipHostRegister, void *, size_t, unsigned)                                                \
  F(int, hipHostUnregister, void *)                                                                \
  F(int, hipMemcpyHtoDAsync, void *, const void *, size_t, void *)                                 \
  F(int, hipMemcpyDtoHAsync, void *, void *, size_t, void *)                                       \
  F(int, hipMemcpy2DAsync, void *, size_t, const void *, size_t, size_t, size_t, int, void *)      \
  F(int, hipMemcpyDtoDAsync, void *, void *, size_t, void *)                                       \
  F(int, hipMemsetD8Async, void *, unsigned char, size_t, void *)                                  \
  F(int, hipModuleLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned,          \
    unsigned, unsigned, void *, void **, void **)

static struct {
  HIP_FUNCTIONS(LIBRARY_POINTER)
} hip;

static struct library library = {
    .files = "libamdhip64.so.7\0libamdhip64.so.6\0libamdhip64.so.5\0libamdhip64.so\0"
             "/opt/rocm/lib/libamdhip64.so\0",
    .names = HIP_FUNCTIONS(LIBRARY_NAME),
    .functions = &hip,
};

enum {
  hipStreamNonBlocking = 1,
  hipEventDisableTiming = 2,
  hipDeviceAttributeMultiprocessorCount = 63,
  hipMemcpyHostToDevice = 1,
  hipMemcpyDeviceToHost = 2,
  hipErrorNoDevice = 100
};

enum { ROCM_6_4 = 60400000, ROCM_7_0 = 70000000 };

struct hip_device {
  struct stream common;
  int index, version;
  void *stream;
  // HIP keeps a current device and a last error for each thread, and these belong to the program.
  int caller_index, caller_status;
  struct float_modes caller_modes;
};

// HIP reads a code object in place for as long as it is loaded, so it gets a copy.
struct hip_kernel {
  void *module, *function;
  _Alignas(16) unsigned char code[];
};

static bool check(const char *call, int status, struct driver_error *error) {
  return status == 0 || driver_call_failed(error, call, status, hip.hipGetErrorString(status));
}

#define CALL(error, name, ...) check(#name, hip.name(__VA_ARGS__), error)

// Work that is done stays so, whatever fails here.
static void leave(void *opaque) {
  struct hip_device *device = opaque;
  if (device->caller_index != device->index)
    hip.hipSetDevice(device->caller_index);
  if (device->caller_status == 0)
    hip.hipGetLastError();
  float_modes_restore(device->caller_modes);
}

static bool enter(void *opaque, struct driver_error *error) {
  struct hip_device *device = opaque;
  device->caller_modes = float_modes_reset();
  device->caller_status = hip.hipPeekAtLastError();
  if (CALL(error, hipGetDevice, &device->caller_index) &&
      (device->caller_index == device->index || CALL(error, hipSetDevice, device->index)))
    return true;
  device->caller_index = device->index; // there is no change to undo
  leave(device);
  return false;
}

// Sets `suits` if the device accepts the code object, whether or not it has the kernel.
static bool offer_code(struct hip_kernel *kernel, const char *chip, const char *entry, bool *suits,
                       struct driver_error *error) {
  int status = hip.hipModuleLoadData(&kernel->module, kernel->code);
  *suits = status == 0;
  if (!*suits)
    return driver_fail(error, "the device takes none of the nest's AMDGPU images (%s: %s)", chip,
                       hip.hipGetErrorString(status));
  if (CALL(error, hipModuleGetFunction, &kernel->function, kernel->module, entry))
    return true;
  hip.hipModuleUnload(kernel->module);
  return false;
}

// In the order of preference. Code for a family, such as "gfx11-generic", is offered in two ways.
enum offer { FOR_ONE_CHIP, FOR_A_FAMILY, FOR_EACH_MEMBER };

static struct hip_kernel *offer_image(const struct stencil_image *image, enum offer offer,
                                      const char *entry, bool *suits, struct driver_error *error) {
  size_t size = (size_t)image->size;
  struct hip_kernel *kernel = driver_calloc(sizeof *kernel + size, error);
  for (int member = 0; kernel && !*suits; member++) {
    memcpy(kernel->code, image->bytes, size);
    if (offer == FOR_EACH_MEMBER ? !hsaco_relabel(kernel->code, size, member) : member > 0)
      break;
    if (offer_code(kernel, image->chip, entry, suits, error))
      return kernel;
  }
  free(kernel);
  return NULL;
}

static void *load(void *device, const struct stencil_image *images, size_t image_count,
                  const char *entry, struct driver_error *error) {
  driver_fail(error, "the nest has no AMDGPU image");
  struct hip_kernel *kernel = NULL;
  bool suits = false;
  for (enum offer offer = FOR_ONE_CHIP; offer <= FOR_EACH_MEMBER; offer++) {
    if (offer == FOR_A_FAMILY && ((struct hip_device *)device)->version < ROCM_6_4)
      continue;
    for (size_t i = 0; i < image_count && !suits; i++)
      if (images[i].kind == STENCIL_HSACO &&
          !strstr(images[i].chip, "generic") == (offer == FOR_ONE_CHIP))
        kernel = offer_image(&images[i], offer, entry, &suits, error);
  }
  return kernel;
}

static void unload(void *kernel) {
  hip.hipModuleUnload(((struct hip_kernel *)kernel)->module);
  free(kernel);
}

static void *allocate(void *device, size_t size, struct driver_error *error) {
  (void)device;
  void *memory;
  return CALL(error, hipMalloc, &memory, size) ? memory : NULL;
}

static void release(void *device, void *memory) {
  (void)device;
  hip.hipFree(memory);
}

static void *pin(void *device, void *pages, size_t size) {
  (void)device;
  hip.hipHostRegister(pages, size, 0);
  return pages;
}

static void unpin(void *device, void *pages) {
  (void)device;
  hip.hipHostUnregister(pages);
}

static char *address_of(const struct command *command) {
  return (char *)((uintptr_t)command->memory + command->offset);
}

// HIP makes a command of each row unless both pitches are multiples of 4. Those of every second or
// fourth row are.
static bool enqueue_rows(void *stream, const struct command *command, struct driver_error *error) {
  size_t width = command->width, pitch = command->pitch, step = 1;
  while ((width | pitch) * step % 4 && 2 * step * pitch <= DRIVER_MAX_PITCH)
    step *= 2;
  bool done = true;
  for (size_t row = 0; done && row < step && row < command->rows; row++) {
    char *there = address_of(command) + row * pitch, *here = command->staged + row * width;
    size_t rows = (command->rows - row + step - 1) / step;
    done = command->kind == COMMAND_UPLOAD
               ? CALL(error, hipMemcpy2DAsync, there, step * pitch, here, step * width, width, rows,
                      hipMemcpyHostToDevice, stream)
               : CALL(error, hipMemcpy2DAsync, here, step * width, there, step * pitch, width, rows,
                      hipMemcpyDeviceToHost, stream);
    if (!done && row) // no ticket will wait for those before, which use the staging
      hip.hipStreamSynchronize(stream);
  }
  return done;
}

static bool enqueue(void *stream, const struct command *command, struct driver_error *error) {
  char *there = address_of(command), *here = command->staged;
  size_t width = command->width;
  if (command->rows > 1)
    return enqueue_rows(stream, command, error);
  switch (command->kind) {
  case COMMAND_UPLOAD:
    return CALL(error, hipMemcpyHtoDAsync, there, here, width, stream);
  case COMMAND_DOWNLOAD:
    return CALL(error, hipMemcpyDtoHAsync, here, there, width, stream);
  case COMMAND_COPY:
    return CALL(error, hipMemcpyDtoDAsync, there, (char *)command->source + command->source_offset,
                width, stream);
  case COMMAND_FILL:
    return CALL(error, hipMemsetD8Async, there, command->byte, width, stream);
  case COMMAND_LAUNCH:
    break;
  }
  const uint32_t *groups = command->launch->groups, *size = command->launch->group_size;
  return CALL(error, hipModuleLaunchKernel, ((struct hip_kernel *)command->kernel)->function,
              groups[0], groups[1], groups[2], size[0], size[1], size[2], 0, stream,
              command->arguments, NULL);
}

static bool record(void *stream, void **event, bool timed) {
  void *created;
  if (!*event && hip.hipEventCreateWithFlags(&created, timed ? 0 : hipEventDisableTiming) == 0)
    *event = created;
  return *event && hip.hipEventRecord(*event, stream) == 0;
}

static bool submit(void *device, struct ticket *ticket, struct driver_error *error) {
  return stream_enqueue_between_events(((struct hip_device *)device)->stream, ticket, enqueue,
                                       record, error);
}

static bool await(void *device, const struct ticket *ticket, struct driver_error *error) {
  return ticket->marked ? CALL(error, hipEventSynchronize, ticket->end)
                        : CALL(error, hipStreamSynchronize, ((struct hip_device *)device)->stream);
}

static bool retire(void *device, struct ticket *ticket, struct driver_error *error) {
  (void)device, (void)error;
  float milliseconds;
  if (ticket->timed && hip.hipEventElapsedTime(&milliseconds, ticket->start, ticket->end) == 0)
    ticket->nanoseconds = (int64_t)(milliseconds * 1e6f);
  return true;
}

static void close_stream(void *device) {
  stream_destroy_events(device, hip.hipEventDestroy);
  hip.hipStreamDestroy(((struct hip_device *)device)->stream);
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
                                     .close = close_stream};

static bool count_devices(int *count, struct driver_error *error) {
  int caller_status = hip.hipPeekAtLastError(), status = hip.hipGetDeviceCount(count);
  if (caller_status == 0)
    hip.hipGetLastError();
  if (status == hipErrorNoDevice)
    *count = status = 0;
  return check("hipGetDeviceCount", status, error);
}

static bool set_up(struct hip_device *device, struct driver_error *error) {
  size_t free_bytes;
  return CALL(error, hipRuntimeGetVersion, &device->version) &&
         CALL(error, hipDeviceGetAttribute, &device->common.traits.units,
              hipDeviceAttributeMultiprocessorCount, device->index) &&
         CALL(error, hipMemGetInfo, &free_bytes, &device->common.memory_bytes) &&
         CALL(error, hipStreamCreateWithFlags, &device->stream, hipStreamNonBlocking);
}

// From 7.0 on a fault fails calls as CUDA's does, unless the user wants a core file or an abort.
static bool aborts_on_fault(int version) {
  const char *skips = getenv("HIP_SKIP_ABORT_ON_GPU_ERROR");
  struct rlimit core;
  return version < ROCM_7_0 || getrlimit(RLIMIT_CORE, &core) != 0 || core.rlim_cur != 0 ||
         (skips && strtol(skips, NULL, 10) == 0);
}

static void *open_device(int index, struct driver_error *error) {
  int count;
  if (!count_devices(&count, error) || !driver_check_index(index, count, "HIP device", error))
    return NULL;
  struct hip_device *device = driver_calloc(sizeof *device, error);
  if (!device)
    return NULL;
  device->common.vendor = &vendor;
  device->common.faults_stick = true;
  device->index = index;
  if (stream_enter(&device->common, error) &&
      stream_leave(&device->common, set_up(device, error))) {
    device->common.traits.aborts_on_fault = aborts_on_fault(device->version);
    return device;
  }
  free(device);
  return NULL;
}

static void *hip_open(int index, struct driver_error *error) {
  return library_open_device(&library, open_device, index, error);
}

const struct driver hip_driver = {
    .name = "hip",
    .kind = STENCIL_HSACO,
    .signs = "/dev/kfd\0",
    .open = hip_open,
    STREAM_FUNCTIONS,
};

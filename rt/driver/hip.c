// Runs AMDGPU code objects through HIP's module API.
//
// A device's chip is named only in a struct whose layout changes between ROCm releases. So the code
// objects are offered in turn: HIP checks a plain one against the device and returns an error. (For
// an offload bundle without a match, ROCm 5 aborts instead.)
#include "rt/driver/hsaco.h"
#include "rt/driver/module_api.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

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
  F(int, hipModuleLoadData, void **, const void *)                                                 \
  F(int, hipMemcpy2DAsync, void *, size_t, const void *, size_t, size_t, size_t, int, void *)

static struct {
  HIP_FUNCTIONS(LIBRARY_POINTER)
  struct module_calls shared;
} hip;

static const char *explain(int status) {
  return hip.hipGetErrorString(status);
}

static struct library library = {
    .files = "libamdhip64.so.7\0libamdhip64.so.6\0libamdhip64.so.5\0libamdhip64.so\0"
             "/opt/rocm/lib/libamdhip64.so\0",
    .names = HIP_FUNCTIONS(LIBRARY_NAME) MODULE_FUNCTIONS(MODULE_HIP_NAME),
    .functions = &hip,
    .explain = explain,
};

#define CALL(error, name, ...) LIBRARY_CALL(&library, error, hip.name, __VA_ARGS__)

enum {
  hipDeviceAttributeMultiprocessorCount = 63,
  hipMemcpyHostToDevice = 1,
  hipMemcpyDeviceToHost = 2,
  hipErrorNoDevice = 100
};

enum { ROCM_6_4 = 60400000, ROCM_7_0 = 70000000 };

struct hip_device {
  struct module_device base;
  int index, version;
  // HIP keeps a current device and a last error for each thread, and these belong to the program.
  int caller_index, caller_status;
};

// Work that is done stays so, whatever fails here.
static void leave(void *opaque) {
  struct hip_device *device = opaque;
  if (device->caller_index != device->index)
    hip.hipSetDevice(device->caller_index);
  if (device->caller_status == 0)
    hip.hipGetLastError();
}

static bool enter(void *opaque, struct driver_error *error) {
  struct hip_device *device = opaque;
  device->caller_status = hip.hipPeekAtLastError();
  if (CALL(error, hipGetDevice, &device->caller_index) &&
      (device->caller_index == device->index || CALL(error, hipSetDevice, device->index)))
    return true;
  device->caller_index = device->index; // there is no change to undo
  leave(device);
  return false;
}

// In the order of preference. Code for a family, such as "gfx11-generic", is offered in two ways.
enum offer { FOR_ONE_CHIP, FOR_A_FAMILY, FOR_EACH_MEMBER };

// Returns whether the device accepts the code object. HIP reads one in place for as long as it is
// loaded, so it gets a copy.
static bool offer_image(struct stream_kernel *kernel, const struct stencil_image *image,
                        enum offer offer, struct driver_error *error) {
  size_t size = (size_t)image->size;
  free(kernel->code);
  kernel->code = driver_calloc(size, error);
  for (int member = 0; kernel->code; member++) {
    memcpy(kernel->code, image->bytes, size);
    if (offer == FOR_EACH_MEMBER ? !hsaco_relabel(kernel->code, size, member) : member > 0)
      break;
    int status = hip.hipModuleLoadData(&kernel->module, kernel->code);
    if (status == 0)
      return true;
    driver_fail(error, "the device takes none of the nest's AMDGPU images (%s: %s)", image->chip,
                explain(status));
  }
  return false;
}

static bool load(void *device, struct stream_kernel *kernel, const struct stencil_image *images,
                 size_t image_count, const char *entry, struct driver_error *error) {
  driver_fail(error, "the nest has no AMDGPU image");
  for (enum offer offer = FOR_ONE_CHIP; offer <= FOR_EACH_MEMBER; offer++) {
    if (offer == FOR_A_FAMILY && ((struct hip_device *)device)->version < ROCM_6_4)
      continue;
    for (size_t i = 0; i < image_count; i++)
      if (images[i].kind == STENCIL_HSACO &&
          !strstr(images[i].chip, "generic") == (offer == FOR_ONE_CHIP) &&
          offer_image(kernel, &images[i], offer, error))
        return module_find_function(device, kernel, entry, error);
  }
  return false;
}

// HIP makes a command of each row unless both pitches are multiples of 4. Those of every second or
// fourth row are.
static bool enqueue_rows(void *stream, char *address, const struct command *command,
                         struct driver_error *error) {
  size_t width = command->width, pitch = command->pitch, step = 1;
  while ((width | pitch) * step % 4 && 2 * step * pitch <= DRIVER_MAX_PITCH)
    step *= 2;
  bool done = true, up = command->kind == COMMAND_UPLOAD;
  for (size_t row = 0; done && row < step && row < command->rows; row++) {
    char *there = address + row * pitch, *here = command->staged + row * width;
    size_t rows = (command->rows - row + step - 1) / step;
    done = CALL(error, hipMemcpy2DAsync, up ? there : here, step * (up ? pitch : width),
                up ? here : there, step * (up ? width : pitch), width, rows,
                up ? hipMemcpyHostToDevice : hipMemcpyDeviceToHost, stream);
    if (!done && row) // no ticket will wait for those before, which use the staging
      hip.shared.await_stream(stream);
  }
  return done;
}

static bool count_devices(int *count, struct driver_error *error) {
  int caller_status = hip.hipPeekAtLastError(), status = hip.hipGetDeviceCount(count);
  if (caller_status == 0)
    hip.hipGetLastError();
  if (status == hipErrorNoDevice)
    *count = status = 0;
  return library_check(status, (void *)&hip.hipGetDeviceCount, &library, error);
}

static bool set_up(struct hip_device *device, struct driver_error *error) {
  size_t free_bytes;
  return CALL(error, hipRuntimeGetVersion, &device->version) &&
         CALL(error, hipDeviceGetAttribute, &device->base.common.traits.units,
              hipDeviceAttributeMultiprocessorCount, device->index) &&
         CALL(error, hipMemGetInfo, &free_bytes, &device->base.common.memory_bytes) &&
         module_create_stream(&device->base, error);
}

// From 7.0 on a fault fails calls as CUDA's does, unless the user wants a core file or an abort.
static bool aborts_on_fault(int version) {
  const char *skips = getenv("HIP_SKIP_ABORT_ON_GPU_ERROR");
  struct rlimit core;
  return version < ROCM_7_0 || getrlimit(RLIMIT_CORE, &core) != 0 || core.rlim_cur != 0 ||
         (skips && strtol(skips, NULL, 10) == 0);
}

static bool open_device(void *opaque, int index, struct driver_error *error) {
  struct hip_device *device = opaque;
  device->index = index;
  device->base.calls = &hip.shared;
  device->base.enqueue_rows = enqueue_rows;
  int count;
  bool done = count_devices(&count, error) &&
              driver_check_index(index, count, "HIP device", error) &&
              stream_enter(opaque, error) && stream_leave(opaque, set_up(device, error));
  device->base.common.traits.aborts_on_fault = aborts_on_fault(device->version);
  return done;
}

static void *hip_open(int index, struct driver_error *error) {
  static const struct vendor vendor = {
      &library, sizeof(struct hip_device), &module_stream_calls, open_device, load, enter, leave,
      NULL};
  return stream_open(&vendor, index, error);
}

const struct driver hip_driver = {
    .name = "hip",
    .kind = STENCIL_HSACO,
    .signs = "/dev/kfd\0",
    .open = hip_open,
    STREAM_FUNCTIONS,
};

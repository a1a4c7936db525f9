// Runs AMDGPU code objects through HIP's module API.
//
// A device's chip is named only in a struct whose layout changes between ROCm releases. So the code
// objects are offered in turn: HIP checks a plain one against the device and returns an error. (For
// an offload bundle without a match, ROCm 5 aborts instead.)
#include "rt/library.h"

#include <stdlib.h>
#include <string.h>

// Modules, functions and streams are pointers.
#define HIP_FUNCTIONS(F)                                                                           \
  F(const char *, hipGetErrorString, int)                                                          \
  F(int, hipGetLastError, void)                                                                    \
  F(int, hipPeekAtLastError, void)                                                                 \
  F(int, hipGetDeviceCount, int *)                                                                 \
  F(int, hipGetDevice, int *)                                                                      \
  F(int, hipSetDevice, int)                                                                        \
  F(int, hipStreamCreateWithFlags, void **, unsigned)                                              \
  F(int, hipStreamSynchronize, void *)                                                             \
  F(int, hipModuleLoadData, void **, const void *)                                                 \
  F(int, hipModuleGetFunction, void **, void *, const char *)                                      \
  F(int, hipModuleUnload, void *)                                                                  \
  F(int, hipMalloc, void **, size_t)                                                               \
  F(int, hipFree, void *)                                                                          \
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
  hipMemcpyHostToDevice = 1,
  hipMemcpyDeviceToHost = 2,
  hipErrorNoDevice = 100
};

struct hip_device {
  int index;
  void *stream;
  // HIP keeps a current device and a last error for each thread, and these belong to the program.
  int caller_index, caller_status;
  struct float_modes caller_modes;
};

// HIP reads a code object in place for as long as it is loaded, so it gets a copy.
struct hip_kernel {
  void *function;
  _Alignas(16) unsigned char code[];
};

static bool check(const char *call, int status, struct driver_error *error) {
  return status == 0 || driver_call_failed(error, call, status, hip.hipGetErrorString(status));
}

#define CALL(error, name, ...) check(#name, hip.name(__VA_ARGS__), error)

// Undoes `enter` and returns `done`. Work that is done stays so, whatever fails here.
static bool leave(struct hip_device *device, bool done) {
  if (device->caller_index != device->index)
    hip.hipSetDevice(device->caller_index);
  if (device->caller_status == 0)
    hip.hipGetLastError();
  float_modes_restore(device->caller_modes);
  return done;
}

static bool enter(struct hip_device *device, struct driver_error *error) {
  device->caller_modes = float_modes_reset();
  device->caller_status = hip.hipPeekAtLastError();
  if (CALL(error, hipGetDevice, &device->caller_index) &&
      (device->caller_index == device->index || CALL(error, hipSetDevice, device->index)))
    return true;
  device->caller_index = device->index; // there is no change to undo
  return leave(device, false);
}

// Waits for the work, if it was enqueued, and leaves.
static bool finish(struct hip_device *device, bool enqueued, struct driver_error *error) {
  error->started |= enqueued;
  return leave(device, enqueued && CALL(error, hipStreamSynchronize, device->stream));
}

static bool count_devices(int *count, struct driver_error *error) {
  int caller_status = hip.hipPeekAtLastError(), status = hip.hipGetDeviceCount(count);
  if (caller_status == 0)
    hip.hipGetLastError();
  if (status == hipErrorNoDevice)
    *count = status = 0;
  return check("hipGetDeviceCount", status, error);
}

static void *open_device(int index, struct driver_error *error) {
  int count;
  if (!count_devices(&count, error) || !driver_check_index(index, count, "HIP device", error))
    return NULL;
  struct hip_device *device = driver_calloc(sizeof *device, error);
  if (!device)
    return NULL;
  device->index = index;
  if (enter(device, error) &&
      leave(device, CALL(error, hipStreamCreateWithFlags, &device->stream, hipStreamNonBlocking)))
    return device;
  free(device);
  return NULL;
}

static void *hip_open(int index, struct driver_error *error) {
  return library_open_device(&library, open_device, index, error);
}

// Sets `suits` if the device accepts the code object, whether or not it has the kernel.
static struct hip_kernel *offer_image(const struct stencil_image *image, const char *entry,
                                      bool *suits, struct driver_error *error) {
  struct hip_kernel *kernel = driver_calloc(sizeof *kernel + (size_t)image->size, error);
  if (!kernel)
    return NULL;
  memcpy(kernel->code, image->bytes, (size_t)image->size);
  void *module;
  int status = hip.hipModuleLoadData(&module, kernel->code);
  *suits = status == 0;
  if (!*suits)
    driver_fail(error, "the device takes none of the nest's AMDGPU images (%s: %s)", image->chip,
                hip.hipGetErrorString(status));
  else if (CALL(error, hipModuleGetFunction, &kernel->function, module, entry))
    return kernel;
  else
    hip.hipModuleUnload(module);
  free(kernel);
  return NULL;
}

// Code for one chip is offered before code for a family, such as "gfx11-generic".
static void *hip_load(void *device, const struct stencil_image *images, size_t image_count,
                      const char *entry, struct driver_error *error) {
  if (!enter(device, error))
    return NULL;
  driver_fail(error, "the nest has no AMDGPU image");
  struct hip_kernel *kernel = NULL;
  bool suits = false;
  for (int generic = 0; generic < 2; generic++)
    for (size_t i = 0; i < image_count && !suits; i++)
      if (images[i].kind == STENCIL_HSACO && (strstr(images[i].chip, "generic") != NULL) == generic)
        kernel = offer_image(&images[i], entry, &suits, error);
  leave(device, kernel != NULL);
  return kernel;
}

static void *hip_allocate(void *device, size_t size, struct driver_error *error) {
  void *buffer;
  bool done =
      enter(device, error) && leave(device, CALL(error, hipMalloc, &buffer, size ? size : 1));
  return done ? buffer : NULL;
}

static void hip_release(void *device, void *buffer) {
  struct driver_error ignored;
  if (enter(device, &ignored))
    leave(device, hip.hipFree(buffer) == 0);
}

static bool hip_upload(void *opaque, void *buffer, size_t offset, const void *from, size_t size,
                       struct driver_error *error) {
  struct hip_device *device = opaque;
  if (!enter(device, error))
    return false;
  char *to = (char *)buffer + offset;
  return finish(device, CALL(error, hipMemcpyHtoDAsync, to, from, size, device->stream), error);
}

static bool hip_download(void *opaque, void *buffer, size_t offset, void *to, size_t size,
                         struct driver_error *error) {
  struct hip_device *device = opaque;
  if (!enter(device, error))
    return false;
  char *from = (char *)buffer + offset;
  return finish(device, CALL(error, hipMemcpyDtoHAsync, to, from, size, device->stream), error);
}

static bool hip_copy_rectangle(void *opaque, void *buffer, size_t offset, void *host,
                               const struct driver_rectangle *shape, struct driver_error *error) {
  struct hip_device *device = opaque;
  if (!enter(device, error))
    return false;
  char *there = (char *)buffer + offset;
  char *to = shape->to_device ? there : host, *from = shape->to_device ? host : there;
  int kind = shape->to_device ? hipMemcpyHostToDevice : hipMemcpyDeviceToHost;
  size_t plane = 0;
  for (; plane < shape->planes; plane++) {
    size_t skip = plane * shape->plane_pitch;
    if (!CALL(error, hipMemcpy2DAsync, to + skip, shape->row_pitch, from + skip, shape->row_pitch,
              shape->width, shape->rows, kind, device->stream))
      break;
  }
  return finish(device, plane > 0, error) && plane == shape->planes;
}

static bool hip_copy(void *opaque, void *to, size_t to_offset, void *from, size_t from_offset,
                     size_t size, struct driver_error *error) {
  struct hip_device *device = opaque;
  if (!enter(device, error))
    return false;
  char *target = (char *)to + to_offset, *source = (char *)from + from_offset;
  return finish(device, CALL(error, hipMemcpyDtoDAsync, target, source, size, device->stream),
                error);
}

static bool hip_fill(void *opaque, void *buffer, size_t offset, unsigned char byte, size_t size,
                     struct driver_error *error) {
  struct hip_device *device = opaque;
  if (!enter(device, error))
    return false;
  char *to = (char *)buffer + offset;
  return finish(device, CALL(error, hipMemsetD8Async, to, byte, size, device->stream), error);
}

static bool hip_launch(void *opaque, void *kernel, const struct driver_launch *launch,
                       struct driver_error *error) {
  struct hip_device *device = opaque;
  void *arguments[DRIVER_MAX_ARGUMENTS], *function = ((struct hip_kernel *)kernel)->function;
  if (!driver_prepare_launch(launch, arguments, error) || !enter(device, error))
    return false;
  const uint32_t *groups = launch->groups, *size = launch->group_size;
  bool enqueued = CALL(error, hipModuleLaunchKernel, function, groups[0], groups[1], groups[2],
                       size[0], size[1], size[2], 0, device->stream, arguments, NULL);
  return finish(device, enqueued, error);
}

const struct driver hip_driver = {
    .name = "hip",
    .open = hip_open,
    .load = hip_load,
    .allocate = hip_allocate,
    .release = hip_release,
    .upload = hip_upload,
    .download = hip_download,
    .copy_rectangle = hip_copy_rectangle,
    .copy = hip_copy,
    .fill = hip_fill,
    .launch = hip_launch,
};

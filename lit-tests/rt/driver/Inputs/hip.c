// Stands in for libamdhip64, with two devices: gfx942 and gfx1101. The caller's current device is
// the first, and its last error is $CALLER_ERROR. $ROCM is the release, as 63 for 6.3. HIP's header
// gives each function its prototype.
#include "deferred.h"
#include "harness.h"

#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define BEGIN(format, ...)                                                                         \
  if (call_fails("%s on %d" format, __func__, current, ##__VA_ARGS__))                             \
  return last_error = hipErrorOutOfMemory
#define BEGIN_WORK(...)                                                                            \
  BEGIN(__VA_ARGS__);                                                                              \
  if (deferred_has_failed())                                                                       \
  return last_error = hipErrorLaunchFailure

static struct ihipStream_t {
  int device;
} stream;
struct ihipEvent_t {
  long count;
  bool timed;
};
static struct ihipModule_t {
  const char *image; // read in place, as HIP does
} module;
static struct ihipModuleSymbol_t {
  bool found;
} function;
static int current;
static bool stuck; // on the second device, since the call to leave it failed
static hipError_t last_error, caller_error;

static void check(void) {
  assert((current == 0 || stuck) && last_error == caller_error);
  assert(module.image ? function.found && *chip_of_code(module.image) == 'g' : !function.found);
}

__attribute__((constructor)) static void start(void) {
  start_stand_in(check);
  last_error = caller_error = getenv("CALLER_ERROR") ? hipErrorInvalidValue : hipSuccess;
}

static hipError_t enqueue(hipStream_t on) {
  assert(on == &stream && stream.device == current);
  return hipSuccess;
}

const char *hipGetErrorString(hipError_t status) {
  return status == hipErrorOutOfMemory     ? "out of memory"
         : status == hipErrorLaunchFailure ? "unspecified launch failure"
                                           : "shared object initialization failed";
}

hipError_t hipPeekAtLastError(void) {
  return last_error;
}

hipError_t hipGetLastError(void) {
  hipError_t status = last_error;
  last_error = hipSuccess;
  return status;
}

static int release(void) {
  return (int)number_in("ROCM", 70);
}

hipError_t hipRuntimeGetVersion(int *version) {
  BEGIN("");
  *version = release() / 10 * 10000000 + release() % 10 * 100000 + 42134;
  return hipSuccess;
}

hipError_t hipGetDeviceCount(int *count) {
  BEGIN("");
  if (getenv("NO_DEVICES"))
    return last_error = hipErrorNoDevice;
  *count = 2;
  return hipSuccess;
}

hipError_t hipGetDevice(int *device) {
  BEGIN("");
  *device = current;
  return hipSuccess;
}

hipError_t hipSetDevice(int device) {
  stuck = device == 0;
  BEGIN(" %d", device);
  stuck = false;
  current = device;
  return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
  BEGIN("");
  assert(attribute == hipDeviceAttributeMultiprocessorCount && device == current);
  *value = 132;
  return hipSuccess;
}

hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total) {
  BEGIN("");
  *free_bytes = 0;
  *total = DEVICE_BYTES;
  return hipSuccess;
}

hipError_t hipStreamCreateWithFlags(hipStream_t *result, unsigned flags) {
  BEGIN("");
  assert(flags == hipStreamNonBlocking);
  stream.device = current;
  *result = &stream;
  return hipSuccess;
}

hipError_t hipStreamDestroy(hipStream_t which) {
  assert(which == &stream);
  BEGIN("");
  return hipSuccess;
}

// A command that fails is a fault. It ends the process, or else fails all later work.
static hipError_t wait_for(const char *call, long count) {
  if (deferred_run(count, call_fails("%s on %d", call, current), true))
    return hipSuccess;
  struct rlimit core;
  getrlimit(RLIMIT_CORE, &core);
  if (release() < 70 || core.rlim_cur || !number_in("HIP_SKIP_ABORT_ON_GPU_ERROR", 1))
    abort();
  return last_error = hipErrorLaunchFailure;
}

hipError_t hipStreamSynchronize(hipStream_t which) {
  assert(which == &stream);
  return wait_for(__func__, deferred_count());
}

// An event is the number of commands before it.
hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
  BEGIN("");
  assert(flags == 0 || flags == hipEventDisableTiming);
  *event = calloc(1, sizeof **event);
  (*event)->timed = flags == 0;
  return hipSuccess;
}

hipError_t hipEventDestroy(hipEvent_t event) {
  free(event);
  BEGIN("");
  return hipSuccess;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t on) {
  BEGIN("");
  event->count = deferred_count();
  return enqueue(on);
}

hipError_t hipEventSynchronize(hipEvent_t event) {
  return wait_for(__func__, event->count);
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t end) {
  BEGIN("");
  assert(start->timed && end->timed);
  *milliseconds = (float)(end->count - start->count) * COMMAND_NANOSECONDS / 1e6f;
  return hipSuccess;
}

hipError_t hipModuleLoadData(hipModule_t *result, const void *image) {
  const char *chip = chip_of_code(image);
  BEGIN(" %s", chip);
  if (strcmp(chip, current ? "gfx1101" : "gfx942") != 0 &&
      (release() < 64 || strcmp(chip, current ? "gfx11-generic" : "gfx9-4-generic") != 0))
    return last_error = hipErrorSharedObjectInitFailed;
  module.image = image;
  *result = &module;
  return hipSuccess;
}

hipError_t hipModuleGetFunction(hipFunction_t *result, hipModule_t from, const char *name) {
  BEGIN(" %s", name);
  assert(from == &module);
  function.found = true;
  *result = &function;
  return hipSuccess;
}

hipError_t hipModuleUnload(hipModule_t which) {
  which->image = NULL;
  function.found = false;
  BEGIN("");
  return hipSuccess;
}

hipError_t hipMalloc(void **address, size_t size) {
  BEGIN_WORK(" %zu", size);
  if (!(*address = device_allocate(size)))
    return last_error = hipErrorOutOfMemory;
  return hipSuccess;
}

hipError_t hipHostRegister(void *memory, size_t size, unsigned flags) {
  BEGIN("");
  assert(flags == hipHostRegisterDefault);
  device_pin(memory, size);
  return hipSuccess;
}

hipError_t hipHostUnregister(void *memory) {
  device_unpin(memory);
  BEGIN("");
  return hipSuccess;
}

hipError_t hipFree(void *address) {
  device_free(address);
  BEGIN("");
  return hipSuccess;
}

#if HIP_VERSION_MAJOR >= 7
typedef const void *source;
#else
typedef void *source;
#endif

hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, source from, size_t size, hipStream_t on) {
  BEGIN_WORK(" %zu", size);
  defer_copy(to, 0, from, 0, size, 1);
  return enqueue(on);
}

hipError_t hipMemcpyDtoHAsync(void *to, hipDeviceptr_t from, size_t size, hipStream_t on) {
  BEGIN_WORK(" %zu", size);
  defer_copy(to, 0, from, 0, size, 1);
  return enqueue(on);
}

hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t width, size_t height, hipMemcpyKind kind, hipStream_t on) {
  assert(kind == hipMemcpyHostToDevice || kind == hipMemcpyDeviceToHost);
  BEGIN_WORK(" %s %zux%zu%s", kind == hipMemcpyHostToDevice ? "up" : "down", width, height,
             (to_pitch | from_pitch) % 4 ? " row by row" : "");
  defer_copy(to, to_pitch, from, from_pitch, width, height);
  return enqueue(on);
}

hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t size, hipStream_t on) {
  BEGIN_WORK(" %zu", size);
  defer_copy(to, 0, from, 0, size, 1);
  return enqueue(on);
}

hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char byte, size_t size, hipStream_t on) {
  BEGIN_WORK(" %zu", size);
  defer_fill(to, byte, size);
  return enqueue(on);
}

hipError_t hipModuleLaunchKernel(hipFunction_t kernel, unsigned gx, unsigned gy, unsigned gz,
                                 unsigned bx, unsigned by, unsigned bz, unsigned shared,
                                 hipStream_t on, void **arguments, void **extra) {
  BEGIN_WORK(" %ux%ux%u groups of %ux%ux%u", gx, gy, gz, bx, by, bz);
  assert(kernel == &function && shared == 0 && !extra);
  defer_scale(arguments, gx * gy * gz * bx * by * bz);
  return enqueue(on);
}

// Stands in for libcuda, with two devices: sm_61 and sm_90. cuda.h gives each function its exported
// name and its prototype. Once a command has failed, so does every call in the context.
#include "deferred.h"
#include "harness.h"

#include <cuda.h>
#include <stdlib.h>
#include <string.h>

// The header has moved on to a name that drivers before 12.8 lack.
#undef cuEventElapsedTime

#define BEGIN(format, ...)                                                                         \
  if (call_fails("%s" format, __func__, ##__VA_ARGS__))                                            \
  return CUDA_ERROR_OUT_OF_MEMORY
#define BEGIN_IN_CONTEXT(...)                                                                      \
  assert(pushed);                                                                                  \
  BEGIN(__VA_ARGS__);                                                                              \
  if (deferred_has_failed())                                                                       \
  return CUDA_ERROR_LAUNCH_FAILED

enum { FIRST_DEVICE = 40 }; // so that an ordinal does not pass for a CUdevice
static struct CUctx_st {
  int retained;
} context;
static struct CUstream_st {
  bool created;
} stream;
struct CUevent_st {
  long count;
  bool timed;
};
static struct CUmod_st {
  bool loaded;
} module;
static struct CUfunc_st {
  bool found;
} function;
static bool pushed;

static void check(void) {
  assert(!pushed);
  assert(context.retained == stream.created && module.loaded == function.found);
}

static CUresult enqueue(CUstream on) {
  assert(on == &stream);
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult status, const char **text) {
  *text = status == CUDA_ERROR_OUT_OF_MEMORY   ? "out of memory"
          : status == CUDA_ERROR_INVALID_PTX   ? "a PTX JIT compilation failed"
          : status == CUDA_ERROR_LAUNCH_FAILED ? "unspecified launch failure"
                                               : NULL;
  return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuInit(unsigned flags) {
  start_stand_in(check);
  BEGIN(" %u", flags);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
  BEGIN("");
  *count = 2;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  BEGIN(" %d", ordinal);
  *device = FIRST_DEVICE + ordinal;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  BEGIN("");
  if (attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) {
    *value = 132;
    return CUDA_SUCCESS;
  }
  if (attribute == CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO) {
    *value = (int[]){32, 2}[device - FIRST_DEVICE];
    return CUDA_SUCCESS;
  }
  int sm = (int[]){61, 90}[device - FIRST_DEVICE];
  bool major = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
  assert(major || attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  *value = major ? sm / 10 : sm % 10;
  return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  BEGIN(" %d", device - FIRST_DEVICE);
  *bytes = DEVICE_BYTES;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *result, CUdevice device) {
  BEGIN(" %d", device - FIRST_DEVICE);
  context.retained++;
  *result = &context;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  assert(context.retained && !pushed);
  context.retained--;
  BEGIN(" %d", device - FIRST_DEVICE);
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext which) {
  BEGIN("");
  assert(which == &context && context.retained && !pushed);
  pushed = true;
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *popped) {
  assert(pushed);
  pushed = false;
  *popped = &context;
  BEGIN("");
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *result, unsigned flags) {
  BEGIN_IN_CONTEXT("");
  assert(flags == CU_STREAM_NON_BLOCKING);
  stream.created = true;
  *result = &stream;
  return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream which) {
  assert(which->created);
  which->created = false;
  BEGIN_IN_CONTEXT("");
  return CUDA_SUCCESS;
}

static CUresult wait_for(const char *call, long count) {
  assert(pushed);
  return deferred_run(count, call_fails("%s", call), true) ? CUDA_SUCCESS
                                                           : CUDA_ERROR_LAUNCH_FAILED;
}

CUresult cuStreamSynchronize(CUstream which) {
  assert(which == &stream);
  return wait_for(__func__, deferred_count());
}

// An event is the number of commands before it.
CUresult cuEventCreate(CUevent *event, unsigned flags) {
  BEGIN_IN_CONTEXT("");
  assert(flags == 0 || flags == CU_EVENT_DISABLE_TIMING);
  *event = calloc(1, sizeof **event);
  (*event)->timed = flags == 0;
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
  free(event);
  BEGIN_IN_CONTEXT("");
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream on) {
  BEGIN_IN_CONTEXT("");
  event->count = deferred_count();
  return enqueue(on);
}

CUresult cuEventSynchronize(CUevent event) {
  return wait_for(__func__, event->count);
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  BEGIN_IN_CONTEXT("");
  assert(start->timed && end->timed);
  *milliseconds = (float)(end->count - start->count) * COMMAND_NANOSECONDS / 1e6f;
  return CUDA_SUCCESS;
}

// PTX for sm_35 does not compile.
CUresult cuModuleLoadDataEx(CUmodule *result, const void *image, unsigned count,
                            CUjit_option *options, void **values) {
  BEGIN_IN_CONTEXT(" %s", (const char *)image);
  assert(count == 2 && options[0] == CU_JIT_ERROR_LOG_BUFFER &&
         options[1] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
  if (strcmp(image, "sm_35") == 0) {
    memset(values[0], 0, (size_t)values[1]);
    strcpy(values[0], "ptxas warning : Old\nptxas line 7; error : Unknown symbol\nptxas fatal\n");
    return CUDA_ERROR_INVALID_PTX;
  }
  module.loaded = true;
  *result = &module;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *result, CUmodule from, const char *name) {
  BEGIN_IN_CONTEXT(" %s", name);
  assert(from->loaded);
  if (strcmp(name, "scale") != 0)
    return CUDA_ERROR_NOT_FOUND;
  function.found = true;
  *result = &function;
  return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule which) {
  which->loaded = function.found = false;
  BEGIN_IN_CONTEXT("");
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
  BEGIN_IN_CONTEXT(" %zu", size);
  *address = (CUdeviceptr)device_allocate(size);
  return *address ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemHostRegister(void *memory, size_t size, unsigned flags) {
  BEGIN_IN_CONTEXT(" %u", flags);
  device_pin(memory, size);
  return CUDA_SUCCESS;
}

CUresult cuMemHostUnregister(void *memory) {
  device_unpin(memory);
  BEGIN_IN_CONTEXT("");
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
  device_free((void *)address);
  BEGIN_IN_CONTEXT("");
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream on) {
  BEGIN_IN_CONTEXT(" %zu", size);
  defer_copy((void *)to, 0, from, 0, size, 1);
  return enqueue(on);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream on) {
  BEGIN_IN_CONTEXT(" %zu", size);
  defer_copy(to, 0, (void *)from, 0, size, 1);
  return enqueue(on);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream on) {
  bool up = copy->srcMemoryType == CU_MEMORYTYPE_HOST;
  BEGIN_IN_CONTEXT(" %s %zux%zu", up ? "up" : "down", copy->WidthInBytes, copy->Height);
  assert(up || copy->srcMemoryType == CU_MEMORYTYPE_DEVICE);
  assert(copy->dstMemoryType == (up ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST));
  assert(!copy->srcXInBytes && !copy->srcY && !copy->dstXInBytes && !copy->dstY);
  const char *from = up ? copy->srcHost : (char *)copy->srcDevice;
  char *to = up ? (char *)copy->dstDevice : copy->dstHost;
  defer_copy(to, copy->dstPitch, from, copy->srcPitch, copy->WidthInBytes, copy->Height);
  return enqueue(on);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream on) {
  BEGIN_IN_CONTEXT(" %zu", size);
  defer_copy((void *)to, 0, (void *)from, 0, size, 1);
  return enqueue(on);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char byte, size_t size, CUstream on) {
  BEGIN_IN_CONTEXT(" %zu", size);
  defer_fill((void *)to, byte, size);
  return enqueue(on);
}

CUresult cuLaunchKernel(CUfunction kernel, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                        unsigned by, unsigned bz, unsigned shared, CUstream on, void **arguments,
                        void **extra) {
  BEGIN_IN_CONTEXT(" %ux%ux%u groups of %ux%ux%u", gx, gy, gz, bx, by, bz);
  assert(kernel == &function && shared == 0 && !extra);
  defer_scale(arguments, gx * gy * gz * bx * by * bz);
  return enqueue(on);
}

// What CUDA's driver API and HIP's copy of it share. Most calls differ only in their names.
#ifndef STENCIL_RT_DRIVER_MODULE_API_H
#define STENCIL_RT_DRIVER_MODULE_API_H

#include "rt/driver/stream.h"

// F(our name, CUDA's, HIP's, parameters...); each returns a status. Modules, functions, streams and
// events are pointers, and CUDA's device address is passed as one. CUDA's names are all in its
// release 11; cuEventElapsedTime_v2 is not.
#define MODULE_FUNCTIONS(F)                                                                        \
  F(create_stream, cuStreamCreate, hipStreamCreateWithFlags, void **, unsigned)                    \
  F(destroy_stream, cuStreamDestroy_v2, hipStreamDestroy, void *)                                  \
  F(await_stream, cuStreamSynchronize, hipStreamSynchronize, void *)                               \
  F(create_event, cuEventCreate, hipEventCreateWithFlags, void **, unsigned)                       \
  F(destroy_event, cuEventDestroy_v2, hipEventDestroy, void *)                                     \
  F(record_event, cuEventRecord, hipEventRecord, void *, void *)                                   \
  F(await_event, cuEventSynchronize, hipEventSynchronize, void *)                                  \
  F(time_events, cuEventElapsedTime, hipEventElapsedTime, float *, void *, void *)                 \
  F(find_function, cuModuleGetFunction, hipModuleGetFunction, void **, void *, const char *)       \
  F(unload, cuModuleUnload, hipModuleUnload, void *)                                               \
  F(allocate, cuMemAlloc_v2, hipMalloc, void **, size_t)                                           \
  F(release, cuMemFree_v2, hipFree, void *)                                                        \
  F(pin, cuMemHostRegister_v2, hipHostRegister, void *, size_t, unsigned)                          \
  F(unpin, cuMemHostUnregister, hipHostUnregister, void *)                                         \
  F(upload, cuMemcpyHtoDAsync_v2, hipMemcpyHtoDAsync, void *, void *, size_t, void *)              \
  F(download, cuMemcpyDtoHAsync_v2, hipMemcpyDtoHAsync, void *, void *, size_t, void *)            \
  F(copy, cuMemcpyDtoDAsync_v2, hipMemcpyDtoDAsync, void *, void *, size_t, void *)                \
  F(fill, cuMemsetD8Async, hipMemsetD8Async, void *, unsigned char, size_t, void *)                \
  F(launch, cuLaunchKernel, hipModuleLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, \
    unsigned, unsigned, unsigned, void *, void **, void **)

#define MODULE_POINTER(name, cuda, hip, ...) int (*name)(__VA_ARGS__);
#define MODULE_CUDA_NAME(name, cuda, hip, ...) #cuda "\0"
#define MODULE_HIP_NAME(name, cuda, hip, ...) #hip "\0"

struct module_calls {
  MODULE_FUNCTIONS(MODULE_POINTER)
};

// A device starts with this.
struct module_device {
  struct stream common;
  const struct module_calls *calls;
  // Enqueues a transfer of more than one row, of which the first is at `address`.
  bool (*enqueue_rows)(void *stream, char *address, const struct command *, struct driver_error *);
  void *stream;
};

// The last step of opening a device, once it is entered and has its `calls`.
bool module_create_stream(struct module_device *device, struct driver_error *error);
// The last step of loading a kernel, once it has its module. A failure unloads that.
bool module_find_function(struct module_device *device, struct stream_kernel *kernel,
                          const char *entry, struct driver_error *error);

extern const struct stream_calls module_stream_calls;

#endif

// Copies a set of bytes between the host and a GPU, in few calls of the driver.
#ifndef STENCIL_RT_GPU_TRANSFER_H
#define STENCIL_RT_GPU_TRANSFER_H

#include "rt/base/sets.h"
#include "rt/gpu/device.h"

// Calls a function of a device's driver that returns a value, under the device's lock.
#define DEVICE_CALL(device, function, ...)                                                         \
  ({                                                                                               \
    pthread_mutex_lock(&(device)->lock);                                                           \
    __auto_type result = (device)->driver->function((device)->handle, __VA_ARGS__);                \
    pthread_mutex_unlock(&(device)->lock);                                                         \
    result;                                                                                        \
  })

struct transfer {
  struct device *device;
  void *memory;  // on the device
  int64_t base;  // the address that its first byte stands for
  int64_t shift; // from an address to where the host has its byte: zero, but for a private copy
  // Null for a download. An upload may destroy any bytes of the device but these.
  const struct ranges *precious;
  struct driver_error *error;
};

// Touches no other byte of the host.
bool transfer_run(const struct transfer *transfer, const struct ranges *bytes);

#endif

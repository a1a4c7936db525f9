// The devices, and the GPUs that have been opened.
#ifndef STENCIL_RT_GPU_DEVICE_H
#define STENCIL_RT_GPU_DEVICE_H

#include "rt/driver/driver.h"

#include <pthread.h>

enum device_kind { DEVICE_AUTO, DEVICE_SERIAL, DEVICE_CPU, DEVICE_GPU };

// A nest's kernel on one device, which owns the record. grid.c makes and uses it.
struct loaded_kernel {
  struct loaded_kernel *next, *next_of_device; // the first list is that of its site
  struct site *site;
  const struct device *device;
  const struct stencil_variant *variant;
  void *handle; // null if the device does not take it
  struct driver_error error;
  _Atomic bool has_run, is_proven; // the latter by its first run
};

struct device {
  enum device_kind kind;
  char name[24];               // as in the report: "cpu", "cuda:0"
  const struct driver *driver; // of a GPU, unless the program lacks it
  void *handle;                // may be null
  struct driver_traits traits;
  pthread_mutex_t lock; // held for each call of the driver
  struct loaded_kernel *kernels;
  pthread_rwlock_t turn; // shared by launches, and taken whole by a first run
  _Atomic bool is_left;  // for good, since it failed one
};

enum { BY_RANK = -1 };

// The GPU with this number, or null if it is not present. Sets `why` unless the driver is lacking.
PART(gpu) struct device *device_find(enum stencil_image_kind kind, int index, const char **why);

// A bit for each kind of image for which the machine may have a GPU. Opens no driver.
int device_kinds_present(void);
// The first GPU that takes one of these kinds, can outrun the host, and lets the program outlive a
// fault; or null. Sets `too_risky` if it passes one over for the last reason.
struct device *device_open_fast(int kinds, bool *too_risky);

// Waits for the work in flight on every GPU. This also happens at exit.
PART(gpu) void device_finish_all(void);

// Waits for every GPU, and frees all that the drivers and these records hold, so that the runtime
// can be unloaded. Data that only a GPU has is lost, so release it first. No thread may be using a
// GPU, every device that was chosen is gone afterwards, and the nests' sites must still exist.
PART(gpu) void device_close_all(void);

// Why a GPU that was chosen can take no launch, or null.
const char *device_obstacle(const struct device *device);

// In the child of a fork, which may not use a GPU.
PART(gpu) void device_forget(void);

#endif

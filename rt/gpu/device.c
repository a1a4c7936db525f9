#include "rt/gpu/device.h"

#include "rt/base/ranks.h"
#include "rt/base/reserve.h"
#include "rt/base/settings.h"
#include "rt/gpu/vendors.h"
#include "rt/site/site.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// Every GPU that was asked for, present or not.
static struct gpu {
  struct gpu *next;
  struct device device;
  int index;
  struct driver_error error;
} *_Atomic gpus;
static pthread_mutex_t gpus_lock = PTHREAD_MUTEX_INITIALIZER;
static bool forked;
static _Atomic bool is_ending;

// Another thread may be stuck in a call, or exit may have been called under the lock.
void device_finish_all(void) {
  is_ending = true;
  for (struct gpu *gpu = gpus; gpu; gpu = gpu->next) {
    struct device *device = &gpu->device;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    if (!device->handle || pthread_mutex_timedlock(&device->lock, &deadline) != 0)
      continue;
    struct driver_error ignored;
    device->driver->finish(device->handle, &ignored);
    pthread_mutex_unlock(&device->lock);
  }
}

// A site's list has only such records, so it is empty once all devices are closed.
void device_close_all(void) {
  for (struct gpu *gpu; (gpu = gpus); reserve_free(gpu)) {
    gpus = gpu->next;
    struct device *device = &gpu->device;
    if (device->handle)
      device->driver->close(device->handle);
    for (struct loaded_kernel *loaded; (loaded = device->kernels); free(loaded)) {
      device->kernels = loaded->next_of_device;
      loaded->site->kernels = NULL;
    }
  }
}

static struct gpu *add_gpu(const struct driver *driver, int index) {
  struct gpu *gpu = reserve_calloc(sizeof *gpu);
  if (!gpu)
    settings_fail("out of memory");
  gpu->index = index;
  gpu->device.kind = DEVICE_GPU;
  gpu->device.driver = driver;
  snprintf(gpu->device.name, sizeof gpu->device.name, "%s:%d", driver->name, index);
  pthread_mutex_init(&gpu->device.lock, NULL);
  pthread_rwlock_init(&gpu->device.turn, NULL);
  if (!forked && (gpu->device.handle = driver->open(index, &gpu->error))) {
    gpu->device.traits = driver->traits(gpu->device.handle);
    atexit(device_finish_all); // now, so that it runs before the vendor's own handlers
  }
  gpu->next = gpus;
  return gpus = gpu;
}

static struct gpu *listed_gpu(const struct driver *driver, int index) {
  struct gpu *gpu = gpus;
  while (gpu && (gpu->device.driver != driver || gpu->index != index))
    gpu = gpu->next;
  return gpu;
}

// A thread whose device is open does not wait while another opens its own.
static struct gpu *numbered_gpu(const struct driver *driver, int index) {
  struct gpu *gpu = listed_gpu(driver, index);
  if (gpu)
    return gpu;
  pthread_mutex_lock(&gpus_lock);
  if (!(gpu = listed_gpu(driver, index)))
    gpu = add_gpu(driver, index);
  pthread_mutex_unlock(&gpus_lock);
  return gpu;
}

static struct gpu *find_gpu(const struct driver *driver, int index) {
  static _Atomic int rank = BY_RANK;
  if (index != BY_RANK)
    return numbered_gpu(driver, index);
  if (rank == BY_RANK)
    rank = ranks_local();
  struct gpu *gpu = numbered_gpu(driver, rank);
  return gpu->error.device_count ? numbered_gpu(driver, rank % gpu->error.device_count) : gpu;
}

int device_kinds_present(void) {
  int kinds = 0;
  for (int kind = 0; kind < STENCIL_IMAGE_KINDS && !forked; kind++) {
    const struct driver *driver = vendors_driver(kind);
    for (const char *sign = driver ? driver->signs : ""; *sign; sign += strlen(sign) + 1)
      kinds |= (faccessat(AT_FDCWD, sign, F_OK, 0) == 0) << kind;
  }
  return kinds;
}

struct device *device_open_fast(int kinds, bool *too_risky) {
  for (int kind = 0; kind < STENCIL_IMAGE_KINDS; kind++) {
    struct gpu *gpu = kinds >> kind & 1 ? find_gpu(vendors_driver(kind), BY_RANK) : NULL;
    if (!gpu || gpu->device.traits.units == 0)
      continue;
    if (!gpu->device.traits.aborts_on_fault)
      return &gpu->device;
    *too_risky = true;
  }
  return NULL;
}

struct device *device_find(enum stencil_image_kind kind, int index, const char **why) {
  const struct driver *driver = vendors_driver(kind);
  struct gpu *gpu = driver ? find_gpu(driver, index) : NULL;
  if (gpu)
    *why = gpu->error.text;
  return gpu && (gpu->device.handle || forked || gpu->error.host_is_full) ? &gpu->device : NULL;
}

const char *device_obstacle(const struct device *device) {
  if (!device->handle)
    return forked ? "a forked child cannot use a GPU" : "the host had no memory to open the device";
  if (device->is_left)
    return "the GPU failed a first run";
  return is_ending ? "the program is ending, and the driver may have shut down" : NULL;
}

void device_forget(void) {
  forked = true;
  pthread_mutex_init(&gpus_lock, NULL);
  for (struct gpu *gpu = gpus; gpu; gpu = gpu->next)
    gpu->device.handle = NULL;
}

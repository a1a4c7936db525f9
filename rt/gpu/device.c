#include "rt/gpu/device.h"

#include "rt/base/ranks.h"
#include "rt/base/reserve.h"
#include "rt/base/settings.h"
#include "rt/site/site.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MAX_LIST = 16, MAX_INDEX = 9999, BY_RANK = -1 };

static struct device host_devices[] = {{.kind = DEVICE_AUTO, .name = "auto"},
                                       {.kind = DEVICE_SERIAL, .name = "serial"},
                                       {.kind = DEVICE_CPU, .name = "cpu"}};
static const struct driver *const drivers[] = {&cuda_driver, &hip_driver, &opencl_driver};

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

struct choice {
  struct device *host;
  const struct driver *driver;
  int index;
};

static bool is_word(const char *text, size_t length, const char *word) {
  return strlen(word) == length && strncmp(text, word, length) == 0;
}

// name = "auto" | "serial" | "cpu" | driver [":" number]
static bool parse_name(const char *text, size_t length, struct choice *choice) {
  const char *colon = memchr(text, ':', length), *end = text + length;
  *choice = (struct choice){.index = colon ? 0 : BY_RANK};
  for (size_t i = 0; i < sizeof host_devices / sizeof *host_devices; i++)
    if (is_word(text, length, host_devices[i].name))
      choice->host = &host_devices[i];
  for (size_t i = 0; i < sizeof drivers / sizeof *drivers; i++)
    if (is_word(text, colon ? (size_t)(colon - text) : length, drivers[i]->name))
      choice->driver = drivers[i];
  for (const char *digit = colon ? colon + 1 : end; digit < end; digit++) {
    if (*digit < '0' || *digit > '9' || choice->index > MAX_INDEX / 10)
      return false;
    choice->index = 10 * choice->index + (*digit - '0');
  }
  return choice->host || (choice->driver && colon != end - 1);
}

// list = name {"," name}
static int parse_list(const char *list, const char *source, struct choice *choices) {
  int count = 0;
  for (const char *text = list;; text++) {
    text += strspn(text, " ");
    size_t length = strcspn(text, ","), trimmed = length;
    while (trimmed && text[trimmed - 1] == ' ')
      trimmed--;
    if (count == MAX_LIST)
      settings_fail("%s names more than %d devices", source, MAX_LIST);
    if (!parse_name(text, trimmed, &choices[count++]))
      settings_fail("%s has the unknown device '%.*s'; use auto, serial, cpu, cuda[:N], hip[:N] or "
                    "opencl[:N]",
                    source, (int)trimmed, text);
    text += length;
    if (!*text)
      return count;
  }
}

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
  for (size_t i = 0; i < sizeof drivers / sizeof *drivers && !forked; i++)
    for (const char *sign = drivers[i]->signs; *sign; sign += strlen(sign) + 1)
      kinds |= (faccessat(AT_FDCWD, sign, F_OK, 0) == 0) << drivers[i]->kind;
  return kinds;
}

struct device *device_open_fast(int kinds, bool *too_risky) {
  for (size_t i = 0; i < sizeof drivers / sizeof *drivers; i++) {
    struct gpu *gpu = kinds >> drivers[i]->kind & 1 ? find_gpu(drivers[i], BY_RANK) : NULL;
    if (!gpu || gpu->device.traits.units == 0)
      continue;
    if (!gpu->device.traits.aborts_on_fault)
      return &gpu->device;
    *too_risky = true;
  }
  return NULL;
}

struct device *device_choose(const char *list, const char *source) {
  struct choice choices[MAX_LIST];
  int count = parse_list(list, source, choices);
  char why[800];
  size_t used = 0;
  for (int i = 0; i < count; i++) {
    if (choices[i].host)
      return choices[i].host;
    struct gpu *gpu = find_gpu(choices[i].driver, choices[i].index);
    if (gpu->device.handle || forked || gpu->error.host_is_full)
      return &gpu->device;
    if (used < sizeof why)
      used +=
          (size_t)snprintf(why + used, sizeof why - used, "%s%s", i ? "; " : "", gpu->error.text);
  }
  settings_fail("%s is '%s', but no such device is present: %s", source, list, why);
}

const char *device_obstacle(const struct device *device) {
  if (!device->handle)
    return forked ? "a forked child cannot use a GPU" : "the host had no memory to open the device";
  if (device->is_left)
    return "the GPU failed a trial";
  return is_ending ? "the program is ending, and the driver may have shut down" : NULL;
}

void device_forget(void) {
  forked = true;
  pthread_mutex_init(&gpus_lock, NULL);
  for (struct gpu *gpu = gpus; gpu; gpu = gpu->next)
    gpu->device.handle = NULL;
}

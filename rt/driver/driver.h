// One table of functions for each kind of GPU. The vendor's library is opened on first need.
//
// The runtime makes one call at a time on a device, from any host thread; calls on different
// devices may overlap. A device does its work in the order of the calls, but only a download and
// `finish` wait for it; so work that fails late makes them, and all later calls, fail. A call that
// fails returns false or null and says why in `error`; none prints, exits or keeps a host pointer.
#ifndef STENCIL_RT_DRIVER_DRIVER_H
#define STENCIL_RT_DRIVER_DRIVER_H

#include "rt/abi/nest.h"

#include <stdbool.h>
#include <stddef.h>

struct driver_error {
  char text[200]; // a clause: "libcuda.so.1 is not installed", "cuMemAlloc failed: out of memory"
  bool started;   // set once the device accepts work, so that a failure may leave it half done
  bool host_is_full; // it failed for want of the host's memory
  int device_count;  // set by an `open` whose number is past the last device
};

// A copy of `planes` times `rows` runs of `width` bytes, laid out alike on the host and the device.
struct driver_rectangle {
  size_t width, rows, planes;
  size_t row_pitch;   // from `width` to DRIVER_MAX_PITCH
  size_t plane_pitch; // a multiple of `row_pitch`, by at least `rows`
  bool to_device;
};

struct driver_launch {
  uint32_t groups[3]; // at most DRIVER_MAX_GROUPS each
  uint32_t group_size[3];
  // The kernel's arguments: these buffers, which may repeat, and then these words.
  void *const *buffers;
  size_t buffer_count;
  const int64_t *words;
  size_t word_count;
};

struct driver_traits {
  // The device's size, in NVIDIA's multiprocessors or their like. Zero if it cannot outrun the
  // host, as when it is the CPU.
  int units;
  int double_ratio;     // its rate for floats over that for doubles, or zero if that is unknown
  bool aborts_on_fault; // a kernel's fault would end the process, and not only fail calls
};

enum { DRIVER_MAX_GROUPS = 65535, DRIVER_MAX_PITCH = INT32_MAX };

struct driver {
  const char *name; // as in STENCIL_DEVICE
  enum stencil_image_kind kind;
  // If none of these files exists the machine has no such GPU. A zero follows each name.
  const char *signs;

  // Opens the usable device with this number, which is not open. Calls to `open` never overlap.
  void *(*open)(int index, struct driver_error *error);
  // Waits for the device's work, and frees it with all its kernels and buffers, even if it is lost.
  // It may then be opened again.
  void (*close)(void *device);
  // Loads the kernel `entry` from whichever of the images suits the device.
  void *(*load)(void *device, const struct stencil_image *images, size_t image_count,
                const char *entry, struct driver_error *error);

  // A buffer is aligned to at least 128 bytes.
  void *(*allocate)(void *device, size_t size, struct driver_error *error);
  void (*release)(void *device, void *buffer);
  size_t (*count_buffers)(void *device); // those of all threads that are not released
  bool (*upload)(void *device, void *buffer, size_t offset, const void *from, size_t size,
                 struct driver_error *error);
  bool (*download)(void *device, void *buffer, size_t offset, void *to, size_t size,
                   struct driver_error *error);
  bool (*copy_rectangle)(void *device, void *buffer, size_t offset, void *host,
                         const struct driver_rectangle *rectangle, struct driver_error *error);
  // Within the device. The bytes do not overlap, and as for `fill` there is at least one.
  bool (*copy)(void *device, void *to, size_t to_offset, void *from, size_t from_offset,
               size_t size, struct driver_error *error);
  bool (*fill)(void *device, void *buffer, size_t offset, unsigned char byte, size_t size,
               struct driver_error *error);
  bool (*launch)(void *device, void *kernel, const struct driver_launch *launch,
                 struct driver_error *error);
  bool (*finish)(void *device, struct driver_error *error);

  struct driver_traits (*traits)(void *device);
};

// That this thread has spent in calls on open devices, waits included, but not in loading kernels.
extern __thread int64_t driver_nanoseconds;

extern const struct driver cuda_driver, hip_driver, opencl_driver;

#endif

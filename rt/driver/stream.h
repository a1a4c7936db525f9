// What the drivers share: each device is an ordered stream of commands, which the host does not
// wait for until it needs a result. A driver supplies only the vendor's calls.
#ifndef STENCIL_RT_DRIVER_STREAM_H
#define STENCIL_RT_DRIVER_STREAM_H

#include "rt/base/arch.h"
#include "rt/driver/library.h"

#include <signal.h>

enum command_kind { COMMAND_UPLOAD, COMMAND_DOWNLOAD, COMMAND_COPY, COMMAND_FILL, COMMAND_LAUNCH };

struct command {
  enum command_kind kind;

  // All but a launch work on `rows` runs of `width` bytes, `pitch` apart. Only a transfer has more
  // than one. Its runs lie side by side in `staged`, and as on the device in `host`.
  void *memory;
  size_t offset, width, rows, pitch;
  char *staged, *host;
  void *source; // of a copy
  size_t source_offset;
  unsigned char byte; // of a fill

  void *kernel;                       // the vendor's function
  const struct driver_launch *launch; // these two last only until it is submitted
  void **arguments;
};

// A command in flight. Tickets are reused, and keep their events.
struct ticket {
  struct command command;
  void *start, *end; // the vendor's events
  // Whether it can be awaited before those that follow it end, and whether `retire` is to find its
  // time. `submit` may clear either.
  bool marked, timed;
  int64_t submitted, nanoseconds;
  struct report_row *account;
  uint64_t staging_end;
};

struct stream_kernel {
  void *function, *module; // the vendor's
  void *code;              // from malloc, or null; it is freed once the kernel is unloaded
  struct stream_kernel *next;
  struct report_row *account;
  bool has_run;
};

// These are called between a vendor's `enter` and `leave`.
struct stream_calls {
  void (*unload)(void *device, struct stream_kernel *kernel);
  void *(*allocate)(void *device, size_t size, struct driver_error *error);
  void (*release)(void *device, void *memory);
  // Returns these pages, or as many others, if possible locked for the device's direct access.
  void *(*pin)(void *device, void *pages, size_t size);
  void (*unpin)(void *device, void *pinned);
  bool (*submit)(void *device, struct ticket *ticket, struct driver_error *error);
  // Waits for a marked command, or else for all. May report the failure of any earlier command.
  bool (*await)(void *device, const struct ticket *ticket, struct driver_error *error);
  // Called once for each command, in order, after an `await` that covers it.
  bool (*retire)(void *device, struct ticket *ticket, struct driver_error *error);
  // Frees the events and the stream, once all else is freed. May be null.
  void (*close)(void *device);
};

// All of a vendor's code runs in the default floating-point modes.
struct vendor {
  struct library *library;
  size_t device_size;
  const struct stream_calls *calls;
  bool (*open)(void *device, int index, struct driver_error *error); // the device starts as zeros
  // Called between `enter` and `leave`.
  bool (*load)(void *device, struct stream_kernel *kernel, const struct stencil_image *images,
               size_t image_count, const char *entry, struct driver_error *error);
  // The rest may be null. These two make the device the thread's current one, and undo that.
  bool (*enter)(void *device, struct driver_error *error);
  void (*leave)(void *device);
  // Lets go of the context, if there is one. Called last, even if `open` has failed.
  void (*detach)(void *device);
};

enum { STREAM_TICKETS = 64, STREAM_STAGING = 16 << 20 };

// A driver's device starts with this. The vendor's `open` sets the first group of members.
struct stream {
  size_t memory_bytes;
  struct driver_traits traits;
  bool faults_stick; // after one, the vendor fails every call

  const struct vendor *vendor;
  int64_t entered; // by the clock
  struct caller {
    sigset_t signals;
    struct float_modes modes;
  } caller;
  uint64_t issued, retired; // counts of commands
  uint64_t last_mark;
  int64_t busy_until; // when the last timed command ended, by estimate
  struct ticket tickets[STREAM_TICKETS];
  // A ring. The two positions count on without wrapping; between them lie the bytes in use.
  char *staging;
  bool staging_is_mapped; // by us, and not by the vendor
  uint64_t staging_tail, staging_head;
  struct stream_kernel *kernels;
  struct block *blocks;     // pool.c
  bool has_fresh_memory;    // which no launch has used
  struct driver_error loss; // its text is empty until the device is lost
};

// The `open` of struct driver, for this vendor.
void *stream_open(const struct vendor *vendor, int index, struct driver_error *error);

// `enter` fails if the device is lost, and `leave` returns `done`. Between them signals are blocked
// but during a wait, since any other call of a vendor may start a thread.
bool stream_enter(struct stream *stream, struct driver_error *error);
bool stream_leave(struct stream *stream, bool done);

// These are called between the two. A failed wait loses the device.
bool stream_submit(struct stream *stream, const struct command *command,
                   struct driver_error *error);
bool stream_retire_oldest(struct stream *stream, struct driver_error *error);
bool stream_drain(struct stream *stream, struct driver_error *error);

// Makes the staging, unless that is done. It precedes any buffer, so that no download can lack it.
bool pinned_prepare(struct stream *stream, struct driver_error *error);
// These two are for closing the device. They make no call of the vendor unless it is `entered`.
void pinned_close(struct stream *stream, bool entered);
void pool_close(struct stream *stream, bool entered);
// Copies a transfer's runs between `host` and `staged`, and returns the time if it is wanted.
int64_t pinned_copy(const struct command *chunk);

// The functions of struct driver.
__typeof__(*((struct driver *)0)->close) stream_close;
__typeof__(*((struct driver *)0)->load) stream_load;
__typeof__(*((struct driver *)0)->allocate) pool_allocate;
__typeof__(*((struct driver *)0)->release) pool_release;
__typeof__(*((struct driver *)0)->count_buffers) pool_count;
__typeof__(*((struct driver *)0)->upload) pinned_upload;
__typeof__(*((struct driver *)0)->download) pinned_download;
__typeof__(*((struct driver *)0)->copy_rectangle) pinned_copy_rectangle;
__typeof__(*((struct driver *)0)->copy) stream_copy;
__typeof__(*((struct driver *)0)->fill) stream_fill;
__typeof__(*((struct driver *)0)->launch) stream_launch;
__typeof__(*((struct driver *)0)->finish) stream_finish;
__typeof__(*((struct driver *)0)->traits) stream_traits;

#define STREAM_FUNCTIONS                                                                           \
  .close = stream_close, .load = stream_load, .allocate = pool_allocate, .release = pool_release,  \
  .count_buffers = pool_count, .upload = pinned_upload, .download = pinned_download,               \
  .copy_rectangle = pinned_copy_rectangle, .copy = stream_copy, .fill = stream_fill,               \
  .launch = stream_launch, .finish = stream_finish, .traits = stream_traits

#endif

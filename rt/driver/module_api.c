// Work goes on a stream that does not wait for the program's. A command has no event of its own, so
// events are recorded around those that are marked or timed.
#include "rt/driver/module_api.h"

enum { STREAM_NON_BLOCKING = 1, EVENT_DISABLE_TIMING = 2 };

#define CALL(error, name, ...)                                                                     \
  LIBRARY_CALL(device->common.vendor->library, error, device->calls->name, __VA_ARGS__)

bool module_create_stream(struct module_device *device, struct driver_error *error) {
  device->common.faults_stick = true;
  return CALL(error, create_stream, &device->stream, STREAM_NON_BLOCKING);
}

static void unload(void *device, struct stream_kernel *kernel) {
  ((struct module_device *)device)->calls->unload(kernel->module);
}

bool module_find_function(struct module_device *device, struct stream_kernel *kernel,
                          const char *entry, struct driver_error *error) {
  if (CALL(error, find_function, &kernel->function, kernel->module, entry))
    return true;
  unload(device, kernel);
  return false;
}

static void *allocate(void *opaque, size_t size, struct driver_error *error) {
  struct module_device *device = opaque;
  void *memory;
  return CALL(error, allocate, &memory, size) ? memory : NULL;
}

static void release(void *device, void *memory) {
  ((struct module_device *)device)->calls->release(memory);
}

// Memory from cuMemHostAlloc would be unmapped if the program reset the device.
static void *pin(void *device, void *pages, size_t size) {
  ((struct module_device *)device)->calls->pin(pages, size, 0);
  return pages;
}

static void unpin(void *device, void *pages) {
  ((struct module_device *)device)->calls->unpin(pages);
}

static bool enqueue(struct module_device *device, const struct command *command,
                    struct driver_error *error) {
  char *there = (char *)((uintptr_t)command->memory + command->offset);
  void *stream = device->stream;
  size_t width = command->width;
  if (command->rows > 1)
    return device->enqueue_rows(stream, there, command, error);
  switch (command->kind) {
  case COMMAND_UPLOAD:
    return CALL(error, upload, there, command->staged, width, stream);
  case COMMAND_DOWNLOAD:
    return CALL(error, download, command->staged, there, width, stream);
  case COMMAND_COPY:
    return CALL(error, copy, there, (char *)command->source + command->source_offset, width,
                stream);
  case COMMAND_FILL:
    return CALL(error, fill, there, command->byte, width, stream);
  case COMMAND_LAUNCH:
    break;
  }
  const uint32_t *groups = command->launch->groups, *size = command->launch->group_size;
  return CALL(error, launch, command->kernel, groups[0], groups[1], groups[2], size[0], size[1],
              size[2], 0, stream, command->arguments, NULL);
}

// Makes the event if it is null.
static bool record(struct module_device *device, void **event, bool timed) {
  void *created;
  if (!*event && device->calls->create_event(&created, timed ? 0 : EVENT_DISABLE_TIMING) == 0)
    *event = created;
  return *event && device->calls->record_event(*event, device->stream) == 0;
}

static bool submit(void *device, struct ticket *ticket, struct driver_error *error) {
  bool has_start = ticket->timed && record(device, &ticket->start, true);
  if (!enqueue(device, &ticket->command, error))
    return false;
  ticket->marked = ticket->marked && record(device, &ticket->end, ticket->timed);
  ticket->timed = has_start && ticket->marked;
  return true;
}

static bool await(void *opaque, const struct ticket *ticket, struct driver_error *error) {
  struct module_device *device = opaque;
  return ticket->marked ? CALL(error, await_event, ticket->end)
                        : CALL(error, await_stream, device->stream);
}

static bool retire(void *opaque, struct ticket *ticket, struct driver_error *error) {
  (void)error;
  struct module_device *device = opaque;
  float milliseconds;
  if (ticket->timed && device->calls->time_events(&milliseconds, ticket->start, ticket->end) == 0)
    ticket->nanoseconds = (int64_t)(milliseconds * 1e6f);
  return true;
}

static void close_stream(void *opaque) {
  struct module_device *device = opaque;
  for (int i = 0; i < STREAM_TICKETS; i++) {
    if (device->common.tickets[i].start)
      device->calls->destroy_event(device->common.tickets[i].start);
    if (device->common.tickets[i].end)
      device->calls->destroy_event(device->common.tickets[i].end);
  }
  device->calls->destroy_stream(device->stream);
}

const struct stream_calls module_stream_calls = {unload, allocate, release, pin,         unpin,
                                                 submit, await,    retire,  close_stream};

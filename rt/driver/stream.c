// A command that fails after its call has returned may have spoilt any of the device's memory, and
// the vendor need not say which command it was. So a failed wait loses the device for all threads:
// every later call fails. Results reach the host only through a download, which waits for all that
// came before it, so none can be wrong.
//
// The launches that are likely to fail are waited for alone, while the CPU can still stand in: a
// kernel's first, where OpenCL may link it, and the first on new memory, where it may allocate.
// Such a failure leaves the device in use, but not with CUDA or HIP, for which it is a fault.
#include "rt/driver/stream.h"

#include "rt/base/signals.h"
#include "rt/driver/library.h"
#include "rt/report/report.h"

#include <stdlib.h>

// A mark costs about a microsecond.
enum { COMMANDS_PER_MARK = 16, LEAST_MARKED_BYTES = 1 << 17 };

struct stream_kernel {
  struct stream_kernel *next;
  void *kernel;
  struct report_row *account;
  bool has_run;
};

static bool enter(struct stream *stream, struct driver_error *error) {
  signals_block(&stream->caller_signals);
  if (stream->vendor->enter(stream, error))
    return true;
  pthread_sigmask(SIG_SETMASK, &stream->caller_signals, NULL);
  return false;
}

bool stream_enter(struct stream *stream, struct driver_error *error) {
  return *stream->loss.text ? driver_fail(error, "%s", stream->loss.text) : enter(stream, error);
}

bool stream_leave(struct stream *stream, bool done) {
  stream->vendor->leave(stream);
  pthread_sigmask(SIG_SETMASK, &stream->caller_signals, NULL);
  return done;
}

static struct ticket *ticket_at(struct stream *stream, uint64_t number) {
  return &stream->tickets[number % STREAM_TICKETS];
}

static void account_for(struct stream *stream, const struct ticket *ticket) {
  int64_t start = ticket->submitted > stream->busy_until ? ticket->submitted : stream->busy_until;
  stream->busy_until = start + ticket->nanoseconds;
  enum command_kind kind = ticket->command.kind;
  report_add_command(ticket->account,
                     kind == COMMAND_UPLOAD     ? REPORT_UPLOAD
                     : kind == COMMAND_DOWNLOAD ? REPORT_DOWNLOAD
                     : kind == COMMAND_LAUNCH   ? REPORT_KERNEL
                                                : REPORT_DEVICE_COPY,
                     start, ticket->nanoseconds);
}

// Waits for the commands up to the first marked one, or for all if none is.
static bool retire_some(struct stream *stream, struct driver_error *error) {
  uint64_t last = stream->retired;
  while (last + 1 < stream->issued && !ticket_at(stream, last)->marked)
    last++;
  int64_t started = report_clock();
  pthread_sigmask(SIG_SETMASK, &stream->caller_signals, NULL);
  bool done = stream->vendor->await(stream, ticket_at(stream, last), error);
  signals_block(&stream->caller_signals);
  report_wait(started);
  while (stream->retired <= last) {
    struct ticket *ticket = ticket_at(stream, stream->retired++);
    int64_t on_host = ticket->nanoseconds;
    struct driver_error ignored;
    done &= stream->vendor->retire(stream, ticket, done ? error : &ignored);
    if (done && ticket->command.kind == COMMAND_DOWNLOAD)
      on_host = pinned_copy(&ticket->command);
    // The host's part of a transfer overlaps the device's.
    if (ticket->nanoseconds < on_host)
      ticket->nanoseconds = on_host;
    if (ticket->submitted)
      account_for(stream, ticket);
    stream->staging_tail = ticket->staging_end;
  }
  return done;
}

bool stream_retire_oldest(struct stream *stream, struct driver_error *error) {
  if (!*stream->loss.text && !retire_some(stream, error))
    stream->loss = *error;
  return !*stream->loss.text;
}

bool stream_drain(struct stream *stream, struct driver_error *error) {
  while (stream->retired < stream->issued && stream_retire_oldest(stream, error)) {
  }
  return !*stream->loss.text;
}

bool stream_submit(struct stream *stream, const struct command *command,
                   struct driver_error *error) {
  if (stream->issued - stream->retired == STREAM_TICKETS && !stream_retire_oldest(stream, error))
    return false;
  struct ticket *ticket = ticket_at(stream, stream->issued);
  ticket->command = *command;
  ticket->account = report_account;
  ticket->staging_end = stream->staging_head;
  ticket->submitted = report_clock();
  ticket->nanoseconds = command->kind == COMMAND_UPLOAD ? pinned_copy(command) : 0;
  ticket->timed = ticket->submitted;
  ticket->marked = ticket->timed || stream->issued - stream->last_mark >= COMMANDS_PER_MARK ||
                   (command->staged && command->width * command->rows >= LEAST_MARKED_BYTES);
  if (!stream->vendor->submit(stream, ticket, error))
    return false;
  if (ticket->marked)
    stream->last_mark = stream->issued;
  stream->issued++;
  return error->started = true;
}

static bool submit_alone(struct stream *stream, const struct command *command,
                         struct driver_error *error) {
  return stream_enter(stream, error) && stream_leave(stream, stream_submit(stream, command, error));
}

bool stream_copy(void *device, void *to, size_t to_offset, void *from, size_t from_offset,
                 size_t size, struct driver_error *error) {
  struct command command = {.kind = COMMAND_COPY,
                            .memory = to,
                            .offset = to_offset,
                            .width = size,
                            .source = from,
                            .source_offset = from_offset};
  return submit_alone(device, &command, error);
}

bool stream_fill(void *device, void *buffer, size_t offset, unsigned char byte, size_t size,
                 struct driver_error *error) {
  struct command command = {
      .kind = COMMAND_FILL, .memory = buffer, .offset = offset, .width = size, .byte = byte};
  return submit_alone(device, &command, error);
}

void *stream_load(void *device, const struct stencil_image *images, size_t image_count,
                  const char *entry, struct driver_error *error) {
  struct stream *stream = device;
  struct stream_kernel *loaded = driver_calloc(sizeof *loaded, error);
  if (loaded && stream_enter(stream, error)) {
    loaded->account = report_account;
    loaded->kernel = stream->vendor->load(stream, images, image_count, entry, error);
    if (stream_leave(stream, loaded->kernel)) {
      loaded->next = stream->kernels;
      return stream->kernels = loaded;
    }
  }
  free(loaded);
  return NULL;
}

bool stream_launch(void *device, void *kernel, const struct driver_launch *launch,
                   struct driver_error *error) {
  struct stream *stream = device;
  struct stream_kernel *loaded = kernel;
  void *arguments[DRIVER_MAX_ARGUMENTS];
  if (!driver_prepare_launch(launch, arguments, error) || !stream_enter(stream, error))
    return false;
  struct command command = {
      .kind = COMMAND_LAUNCH, .kernel = loaded->kernel, .launch = launch, .arguments = arguments};
  bool alone = !loaded->has_run || stream->has_fresh_memory;
  bool done = (!alone || stream_drain(stream, error)) && stream_submit(stream, &command, error);
  if (done) // a launch may be held back until another nest has its turn
    ticket_at(stream, stream->issued - 1)->account = loaded->account;
  if (done && alone &&
      (done = stream->faults_stick ? stream_drain(stream, error) : retire_some(stream, error))) {
    loaded->has_run = true;
    stream->has_fresh_memory = false;
  }
  return stream_leave(stream, done);
}

bool stream_finish(void *device, struct driver_error *error) {
  struct stream *stream = device;
  return (stream->retired == stream->issued && !*stream->loss.text) ||
         (stream_enter(stream, error) && stream_leave(stream, stream_drain(stream, error)));
}

// A lost device may still be at work on the staging. What it downloads there is no longer wanted.
static void abandon_commands(struct stream *stream) {
  struct driver_error ignored;
  while (stream->retired < stream->issued) {
    struct ticket *ticket = ticket_at(stream, stream->retired++);
    ticket->timed = false;
    stream->vendor->await(stream, ticket, &ignored);
    stream->vendor->retire(stream, ticket, &ignored);
  }
}

// If the vendor cannot be entered, as when it has shut down, what it holds is left to it.
void stream_close(void *device) {
  struct stream *stream = device;
  const struct vendor *vendor = stream->vendor;
  bool entered = enter(stream, &(struct driver_error){0});
  if (entered)
    abandon_commands(stream);
  for (struct stream_kernel *loaded; (loaded = stream->kernels); free(loaded)) {
    stream->kernels = loaded->next;
    if (entered)
      vendor->unload(loaded->kernel);
  }
  pool_close(stream, entered);
  pinned_close(stream, entered);
  if (entered) {
    vendor->close(stream);
    stream_leave(stream, true);
  }
  if (vendor->detach) {
    signals_block(&stream->caller_signals);
    struct float_modes modes = float_modes_reset();
    vendor->detach(stream);
    float_modes_restore(modes);
    pthread_sigmask(SIG_SETMASK, &stream->caller_signals, NULL);
  }
  free(device);
}

struct driver_traits stream_traits(void *device) {
  return ((const struct stream *)device)->traits;
}

// A command that fails after its call has returned may have spoilt any of the device's memory, and
// the vendor need not say which command it was. So a failed wait loses the device for all threads:
// every later call fails. Results reach the host only through a download, which waits for all that
// came before it, so none can be wrong.
//
// The launches that are likely to fail are waited for alone, while the CPU can still stand in: a
// kernel's first, where OpenCL may link it, and the first on new memory, where it may allocate.
// Such a failure leaves the device in use, but not with CUDA or HIP, for which it is a fault.
#include "rt/driver/stream.h"

#include "rt/base/clock.h"
#include "rt/base/signals.h"
#include "rt/report/report.h"

#include <dlfcn.h>
#include <stdlib.h>

// A mark costs about a microsecond.
enum { COMMANDS_PER_MARK = 16, LEAST_MARKED_BYTES = 1 << 17 };

__thread int64_t driver_nanoseconds;

static void set_caller_aside(struct caller *caller) {
  signals_block(&caller->signals);
  caller->modes = float_modes_reset();
}

static void restore_caller(const struct caller *caller) {
  float_modes_restore(caller->modes);
  pthread_sigmask(SIG_SETMASK, &caller->signals, NULL);
}

// A vendor's library treats the process as its own: pocl's compiler takes over fifteen signals and
// the alternate stack, and any driver's threads could receive signals that are meant for the
// program. This happens while a device is opened, so signals are blocked and then put back.
void *stream_open(const struct vendor *vendor, int index, struct driver_error *error) {
  struct stream *stream = NULL;
  struct caller caller;
  set_caller_aside(&caller);
  stack_t stack;
  struct sigaction actions[NSIG], now;
  sigaltstack(NULL, &stack);
  for (int number = 1; number < NSIG; number++)
    sigaction(number, NULL, &actions[number]);

  if (library_open(vendor->library, error) &&
      (stream = driver_calloc(vendor->device_size, error))) {
    stream->vendor = vendor;
    if (!vendor->open(stream, index, error)) {
      if (vendor->detach)
        vendor->detach(stream);
      free(stream);
      stream = NULL;
    }
  }

  dlerror(); // the program's next call must not find our failures
  for (int number = 1; number < NSIG; number++)
    if (sigaction(number, NULL, &now) == 0 && now.sa_handler != actions[number].sa_handler)
      sigaction(number, &actions[number], NULL);
  sigaltstack(&stack, NULL);
  restore_caller(&caller);
  return stream;
}

bool stream_enter(struct stream *stream, struct driver_error *error) {
  if (*stream->loss.text)
    return driver_fail(error, "%s", stream->loss.text);
  stream->entered = clock_now();
  set_caller_aside(&stream->caller);
  if (!stream->vendor->enter || stream->vendor->enter(stream, error))
    return true;
  restore_caller(&stream->caller);
  return false;
}

bool stream_leave(struct stream *stream, bool done) {
  if (stream->vendor->leave)
    stream->vendor->leave(stream);
  restore_caller(&stream->caller);
  driver_nanoseconds += clock_now() - stream->entered;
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
  pthread_sigmask(SIG_SETMASK, &stream->caller.signals, NULL);
  bool done = stream->vendor->calls->await(stream, ticket_at(stream, last), error);
  signals_block(&stream->caller.signals);
  report_wait(started);
  while (stream->retired <= last) {
    struct ticket *ticket = ticket_at(stream, stream->retired++);
    int64_t on_host = ticket->nanoseconds;
    struct driver_error ignored;
    done &= stream->vendor->calls->retire(stream, ticket, done ? error : &ignored);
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
  if (!stream->vendor->calls->submit(stream, ticket, error))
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
  if (!loaded)
    return NULL;
  int64_t before = driver_nanoseconds;
  bool done =
      stream_enter(stream, error) &&
      stream_leave(stream, stream->vendor->load(stream, loaded, images, image_count, entry, error));
  driver_nanoseconds = before;
  if (done) {
    loaded->account = report_account;
    loaded->next = stream->kernels;
    return stream->kernels = loaded;
  }
  free(loaded->code);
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
      .kind = COMMAND_LAUNCH, .kernel = loaded->function, .launch = launch, .arguments = arguments};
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
    stream->vendor->calls->await(stream, ticket, &ignored);
    stream->vendor->calls->retire(stream, ticket, &ignored);
  }
}

// If the vendor cannot be entered, as when it has shut down, what it holds is left to it.
void stream_close(void *device) {
  struct stream *stream = device;
  const struct vendor *vendor = stream->vendor;
  set_caller_aside(&stream->caller);
  bool entered = !vendor->enter || vendor->enter(stream, &(struct driver_error){0});
  if (entered)
    abandon_commands(stream);
  for (struct stream_kernel *loaded; (loaded = stream->kernels); free(loaded)) {
    stream->kernels = loaded->next;
    if (entered) {
      vendor->calls->unload(stream, loaded);
      free(loaded->code);
    }
  }
  pool_close(stream, entered);
  pinned_close(stream, entered);
  if (entered && vendor->calls->close)
    vendor->calls->close(stream);
  if (entered && vendor->leave)
    vendor->leave(stream);
  if (vendor->detach)
    vendor->detach(stream);
  restore_caller(&stream->caller);
  free(device);
}

struct driver_traits stream_traits(void *device) {
  return ((const struct stream *)device)->traits;
}

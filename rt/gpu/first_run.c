// A fault takes all of a device's memory with it, whichever thread owns it. So a first run has the
// device to itself, and starts by fetching what only the device holds. It cannot fetch for another
// thread; while one has data there, the nest stays on the CPU.
//
// The GPU goes first, so that a launch which it turns down costs the CPU nothing. Until the verdict
// its results stay in its buffers, and to drop those is to take the launch back.
#include "rt/gpu/first_run.h"

#include "rt/cpu/run.h"
#include "rt/driver/library.h"
#include "rt/gpu/buffer.h"
#include "rt/gpu/stays.h"
#include "rt/gpu/transfer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct first_run {
  struct launch *launch;
  struct device *device;
  struct driver_error error; // why the verdict is not good
};

static bool is_alone(struct device *device) {
  size_t own = 0;
  for (const struct buffer *buffer = buffers; buffer; buffer = buffer->next)
    own += buffer->device == device;
  pthread_mutex_lock(&device->lock);
  size_t all = device->driver->count_buffers(device->handle);
  pthread_mutex_unlock(&device->lock);
  return all == own;
}

static void fetch_all(void) {
  for (struct buffer *buffer = buffers; buffer; buffer = buffer->next)
    buffer_fetch(buffer, ALL_ADDRESSES);
}

static void free_buffers(const struct device *device) {
  for (struct buffer *buffer = buffers, *next; buffer; buffer = next) {
    next = buffer->next;
    if (buffer->device == device)
      buffer_free(buffer);
  }
}

// Only this launch has made any bytes newer.
static void take_back(void) {
  for (struct buffer *buffer = buffers; buffer; buffer = buffer->next)
    buffer_drop(buffer, &buffer->newer);
}

// Whether or not this succeeds, `end` must follow.
static bool begin(struct first_run *run) {
  struct device *device = run->device;
  pthread_rwlock_wrlock(&device->turn);
  stays_excuse_transfers(true);
  const char *obstacle = device_obstacle(device);
  if (obstacle)
    return driver_fail(&run->error, "%s", obstacle);
  if (!is_alone(device))
    return driver_fail(&run->error, "its kernel is untried, and another thread uses the GPU");
  fetch_all();
  run->launch->before_probe = NULL; // which could fetch what the GPU is about to write
  return true;
}

static void end(struct first_run *run, const struct grid_kernel *kernel, enum verdict verdict) {
  const struct stencil_nest *nest = run->launch->nest;
  if (verdict == VERDICT_GOOD)
    kernel->loaded->is_proven = true;
  if (verdict == VERDICT_BAD) {
    run->device->is_left = true;
    free_buffers(run->device);
    fprintf(stderr,
            "stencil: %s:%" PRId64 ": %s failed its first run of this nest, so the program goes on "
            "without it: %s\n",
            nest->file, nest->line, run->device->name, run->error.text);
  }
  stays_excuse_transfers(false);
  pthread_rwlock_unlock(&run->device->turn);
}

// A launch that the driver refused, on a device that still works, shows nothing.
static enum verdict await_launch(struct first_run *run, bool is_launched) {
  struct driver_error fault = {0};
  if (DEVICE_CALL(run->device, finish, &fault))
    return is_launched ? VERDICT_GOOD : run->error.started ? VERDICT_BAD : VERDICT_NONE;
  run->error = fault;
  return VERDICT_BAD;
}

// For a launch of which the CPU cannot run a part on the side. Sets `done` if it has run the whole.
static enum verdict run_on_both(struct first_run *run, const int64_t *states, bool *done) {
  struct launch *launch = run->launch;
  const struct stencil_nest *nest = launch->nest;
  int64_t results[nest->state_words + 1];
  memcpy(results, launch->words + nest->state_first, (size_t)nest->state_words * sizeof *results);
  for (int64_t i = 0, count = states ? sweep_pieces(launch).count : 0; i < count; i++)
    nest->combine(results, states + i * nest->state_words);
  if ((*done = cpu_run(launch)))
    return sample_against_host(launch, run->device, results, &run->error);
  driver_fail_for_memory(&run->error);
  return VERDICT_NONE;
}

bool first_run_aside(struct launch *launch, struct device *device, const struct grid_kernel *kernel,
                     bool (*make_launches)(void *context, struct driver_error *), void *context) {
  struct first_run run = {.launch = launch, .device = device};
  enum verdict verdict =
      begin(&run) ? await_launch(&run, make_launches(context, &run.error)) : VERDICT_NONE;
  end(&run, kernel, verdict == VERDICT_GOOD ? VERDICT_NONE : verdict);
  return verdict == VERDICT_GOOD;
}

void first_run_conclude(struct launch *launch, struct device *device,
                        const struct grid_kernel *kernel, enum verdict verdict,
                        const struct driver_error *error) {
  pthread_rwlock_wrlock(&device->turn);
  if (verdict == VERDICT_BAD)
    fetch_all();
  end(&(struct first_run){launch, device, *error}, kernel, verdict);
}

bool first_run(struct launch *launch, struct device *device, const struct grid_kernel *kernel,
               const struct fused_steps *steps) {
  struct first_run run = {.launch = launch, .device = device};
  enum verdict verdict = VERDICT_NONE;
  int64_t *states = NULL;
  bool done = false;
  if (begin(&run)) {
    verdict = await_launch(&run, sweep_run(launch, device, kernel, steps, &states, &run.error));
  } else if (!steps) { // so that two threads do not keep each other from their first runs
    fetch_all();
    free_buffers(device);
  }
  if (verdict == VERDICT_GOOD && steps) {
    verdict = sample_against_steps(launch, device, steps, &run.error);
    if (!(done = verdict == VERDICT_GOOD))
      take_back();
  } else if (verdict == VERDICT_GOOD) {
    verdict = sample_against_rehearsal(launch, device, states, &run.error);
    done = verdict == VERDICT_GOOD;
    if (done && states) {
      cpu_fold_states(launch, states, sweep_pieces(launch).count);
      states = NULL;
    } else if (verdict == VERDICT_NONE) {
      verdict = run_on_both(&run, states, &done);
      take_back();
    }
  }
  launch_free(launch, states);
  end(&run, kernel, verdict);
  return done || launch_refuse(launch, "%s", run.error.text);
}

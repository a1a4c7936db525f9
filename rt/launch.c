// The way of a launch: check, choose a device, run, and report.
#include "rt/launch.h"

#include "rt/auto.h"
#include "rt/check.h"
#include "rt/cpu.h"
#include "rt/device.h"
#include "rt/disable.h"
#include "rt/entry.h"
#include "rt/float_modes.h"
#include "rt/gpu.h"
#include "rt/legality.h"
#include "rt/pending.h"
#include "rt/pin.h"
#include "rt/queue.h"
#include "rt/report.h"
#include "rt/resident.h"
#include "rt/sanitizers.h"
#include "rt/settings.h"
#include "rt/site.h"
#include "rt/threads.h"
#include "rt/trace.h"
#include "rt/traffic.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Below this the original loop is done before the checks would be.
enum { LEAST_WORK = 1 << 15 };

static struct device *default_device;

bool launch_refuse(struct launch *launch, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(launch->reason, sizeof launch->reason, format, arguments);
  va_end(arguments);
  return false;
}

void launch_move(struct launch *to, struct launch *from, int64_t *words) {
  *to = *from;
  to->inspection.words = to->words =
      memcpy(words, from->words, (size_t)from->nest->state_first * sizeof *words);
  to->before_probe = NULL;
  from->counts = NULL;
}

int64_t launch_points(const struct launch *launch) {
  const struct stencil_nest *nest = launch->nest;
  int64_t points = 1;
  for (int depth = 0; depth < nest->band; depth++)
    if (__builtin_mul_overflow(points, launch->words[nest->loops[depth].count], &points))
      return INT64_MAX;
  return points;
}

static void start_child(void) {
  threads_forget();
  device_forget();
  report_forget();
  resident_forget();
  shared_unlock();
}

static void start(void) {
  settings_read();
  static bool handles_fork; // a child that was forked during this runs it again
  if (!handles_fork)
    pthread_atfork(shared_lock, shared_unlock, start_child);
  handles_fork = true;
  default_device = device_choose(settings.device, "STENCIL_DEVICE");
  bool sees_all = settings_check();
  sees_all |= disable_is_on();
  if (settings.report)
    report_start();
  else if (!sees_all &&
           (default_device->kind == DEVICE_AUTO || default_device->kind == DEVICE_SERIAL))
    __atomic_store_n(&__stencil_v2_least_work,
                     default_device->kind == DEVICE_AUTO ? LEAST_WORK : INT64_MAX,
                     __ATOMIC_RELAXED);
}

static void start_once(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
}

static int64_t fall_back(const struct stencil_nest *nest, int64_t points, int64_t started,
                         const char *reason) {
  struct report_row *row = settings.report ? report_launch(nest, "serial", points, reason) : NULL;
  report_add_time(row, -started);
  if (row)
    trace_add(TRACE_ORIGINAL_BEGINS, row, report_clock(), 0);
  return row ? (int64_t)(uintptr_t)row : STENCIL_RUN_ORIGINAL;
}

void launch_finish(int64_t token) {
  if (token & STENCIL_DONE) {
    check_finish(token);
    return;
  }
  struct report_row *row = (struct report_row *)pointer_to(token);
  report_add_time(row, report_own_nanoseconds());
  trace_add(TRACE_ORIGINAL_ENDS, row, report_clock(), 0);
}

int64_t launch_skip(const struct stencil_nest *nest, enum stencil_skip why) {
  start_once();
  if (why == STENCIL_EMPTY || !settings.report)
    return STENCIL_RUN_ORIGINAL;
  return fall_back(nest, 0, report_own_nanoseconds(), "its if clause is false");
}

static void sync_sources(struct launch *launch, int probe) {
  const struct stencil_nest *nest = launch->nest;
  for (int i = 0; i < nest->probes[probe].source_count; i++) {
    const struct stencil_access *access =
        &nest->accesses[nest->sources[nest->probes[probe].first_source + i]];
    struct box box = view_whole_box(launch, access->loop);
    struct view view;
    view_build(&view, launch, access, &box, VIEW_ROUGH);
    if (!view.empty)
      pending_sync(RANGES_OF(view.low, view.high), false);
  }
}

static bool may_launch(struct launch *launch, const struct device *device) {
  if (device->kind == DEVICE_SERIAL)
    return launch_refuse(launch, "the device is serial");
  if (device->kind == DEVICE_AUTO && launch->work < LEAST_WORK && !__stencil_v2_pending)
    return launch_refuse(launch, "too little work to gain from a launch");
  if (launch->nest->flags & STENCIL_NEAREST &&
      !float_modes_equal(float_modes_now(), float_modes_default))
    return launch_refuse(launch, "-frounding-math is on, and the modes are not the default");
  return legality_check(launch, device->kind == DEVICE_GPU ? VIEW_TIGHT : VIEW_ROUGH) &&
         sanitizers_allow(launch);
}

// Returns the name of the device that has the launch, or null for the original loop. `queued` is
// null if it may not wait.
static const char *run(struct launch *launch, struct device *device, struct entry **queued) {
  launch->bytes = settings.report ? traffic_bytes(launch) : 0;
  if (device->kind == DEVICE_AUTO)
    device = auto_choose(launch, device);
  if (device->kind == DEVICE_GPU) {
    queue_sync_launch(launch);
    pin_library(launch->nest); // or each time that it is opened would load its kernels again
    report_charge(launch->nest, device->name);
    if (gpu_run(launch, device))
      return device->name;
    auto_note_refusal(launch);
  }
  if (!resident_is_empty())
    resident_sync_launch(launch);
  return (queued && (*queued = queue_launch(launch))) || cpu_run(launch) ? "cpu" : NULL;
}

// A small test should show what a large run would.
static struct device *choose_device(const char *clause) {
  struct device *device = default_device;
  if (clause && *clause && device->kind != DEVICE_SERIAL)
    device = device_choose(clause, "a device clause");
  return device->kind == DEVICE_AUTO && settings.check ? device_choose("cpu", "") : device;
}

int64_t launch_nest(const struct stencil_nest *nest, int64_t *words, int64_t work,
                    const char *clause) {
  start_once();
  pending_update();
  struct launch launch = {.nest = nest,
                          .words = words,
                          .work = work,
                          .before_probe = __stencil_v2_pending ? sync_sources : NULL};
  struct device *device = disable_allows(&launch) ? choose_device(clause) : NULL;
  launch.may_decline = device && device->kind == DEVICE_AUTO && work >= LEAST_WORK;

  int64_t started = settings.report ? report_own_nanoseconds() : 0, began = report_clock();
  struct check *check = NULL;
  struct entry *queued = NULL;
  const char *ran_on = NULL;
  if (device && may_launch(&launch, device) && (!settings.check || (check = check_begin(&launch))))
    ran_on = run(&launch, device, check ? NULL : &queued);
  int64_t outcome = check ? check_launched(check, &launch, ran_on) : STENCIL_DONE;
  legality_release(&launch);
  pending_update();

  if (!ran_on) {
    if (__stencil_v2_pending)
      pending_release(STENCIL_EVERYTHING);
    return fall_back(nest, launch_points(&launch), started, launch.reason);
  }
  if (settings.report) {
    struct report_row *row = report_launch(nest, ran_on, launch_points(&launch), launch.reason);
    report_add_details(row, launch.bytes, launch.choice);
    report_add_time(row, report_own_nanoseconds() - started);
    trace_until_now(TRACE_LAUNCH, row, began);
    if (queued)
      queued->row = row;
  }
  return outcome;
}

#include "rt/api/launch.h"

#include "rt/access/traffic.h"
#include "rt/api/echo.h"
#include "rt/api/leader.h"
#include "rt/api/original.h"
#include "rt/api/repeat.h"
#include "rt/api/serve.h"
#include "rt/api/start.h"
#include "rt/api/sync.h"
#include "rt/base/settings.h"
#include "rt/base/signals.h"
#include "rt/base/stack.h"
#include "rt/base/status.h"
#include "rt/choice/disable.h"
#include "rt/choice/names.h"
#include "rt/choice/trials.h"
#include "rt/cpu/pace.h"
#include "rt/cpu/run.h"
#include "rt/gpu/launch.h"
#include "rt/gpu/resident.h"
#include "rt/gpu/stays.h"
#include "rt/legality/legality.h"
#include "rt/legality/sanitizers.h"
#include "rt/legality/setups.h"
#include "rt/legality/sharing.h"
#include "rt/legality/trust.h"
#include "rt/queue/queue.h"
#include "rt/queue/steps.h"
#include "rt/report/report.h"
#include "rt/report/trace.h"
#include "rt/report/untiled.h"
#include "rt/site/site.h"
#include "rt/verify/verify.h"

enum { ROOM_BYTES = 64 << 10, LONG_TO_INSPECT = 1 << 29 };
enum { LEAST_WORK = 1 << 13 }; // below this the original loop is done before the checks would be

static int64_t fall_back(const struct launch *launch, int64_t points, int64_t started) {
  struct report_row *row =
      settings.report ? report_launch(launch->nest, "serial", points, launch->reason) : NULL;
  report_add_details(row, launch);
  return original_begin(row, started);
}

// From now on the site runs its original loop without asking, if it has too little work.
static void stop_asking(const struct stencil_nest *nest) {
  bool is_told_all = start_sees_all || settings.trace ||
                     (settings.report && !report_has_enough(report_last_row(nest, "serial")));
  int64_t least = start_device->kind == DEVICE_AUTO ? LEAST_WORK : 1;
  if (start_device->kind == DEVICE_SERIAL && !settings.report)
    least = INT64_MAX;
  if (!is_told_all)
    site_ask_from(site_find(nest), least);
}

// A vector would trap in a lane that its guard has switched off, and a worker on the wrong thread.
static bool may_compute(struct launch *launch) {
  return float_modes_trap(float_modes_now())
             ? launch_refuse(launch, "a floating-point trap is unmasked")
             : trust_allows(launch);
}

int64_t launch_skip(const struct stencil_nest *nest, enum stencil_skip why) {
  if (leader_is_retiring())
    return STENCIL_RUN_ORIGINAL;
  start_runtime();
  if (why == STENCIL_EMPTY || why == STENCIL_IF_FALSE)
    stop_asking(nest);
  if (why == STENCIL_EMPTY || !settings.report)
    return STENCIL_RUN_ORIGINAL;
  struct launch launch = {.nest = nest};
  if (why == STENCIL_MAY_NOT_COMPUTE)
    may_compute(&launch);
  else
    launch_refuse(&launch, why == STENCIL_IF_FALSE
                               ? "its if clause is false"
                               : "its calls of math.h may set errno to different values");
  return fall_back(&launch, 0, report_own_nanoseconds());
}

static bool may_launch(struct launch *launch, const struct device *device, const void *frame) {
  bool is_serial = device->kind == DEVICE_SERIAL;
  if (is_serial ||
      (device->kind == DEVICE_AUTO && launch->work < LEAST_WORK && !__stencil_runtime_pending)) {
    stop_asking(launch->nest);
    return launch_refuse(launch, is_serial ? "the device is serial"
                                           : "too little work to gain from a launch");
  }
  if (attempt.way == WAY_ORIGINAL) {
    launch->choice = attempt.why;
    return false;
  }
  if (!may_compute(launch))
    return false;
  if (launch->nest->flags & STENCIL_NEAREST &&
      !float_modes_equal(float_modes_now(), float_modes_default))
    return launch_refuse(launch, "%s, and the modes are not the default",
                         launch->nest->term_bytes ? "it keeps a sum in order"
                                                  : "-frounding-math is on");
  if (launch->nest->probe_count && launch->work > LONG_TO_INSPECT)
    signals_survey();
  size_t work_space = launch->nest->flags & STENCIL_ALLOCATES ? STENCIL_WORK_SPACE : 0;
  if (launch->nest->flags & STENCIL_DEEP && !stack_deepen(stack_depth_for(frame) + work_space))
    return launch_refuse(launch, "there is no memory for a stack that holds its local arrays");
  enum precision precision = device->kind == DEVICE_GPU ? VIEW_TIGHT : VIEW_ROUGH;
  return setups_check(launch, precision, sync_is_rewritten, sync_ranges) &&
         sharing_allows(launch) && sanitizers_allow(launch);
}

// A launch that may be long lets fatal signals through, and pauses for those that have a handler.
static bool run_on_cpu(struct launch *launch) {
  if ((launch->is_alone = attempt.way == WAY_ONE_THREAD))
    launch->choice = attempt.why;
  int64_t expected = pace_estimate(launch);
  bool is_open = pace_is_open(launch->nest) &&
                 (signals_hold_number() || cpu_threads(launch) > 1 || expected >= PACE_TIMED);
  if (is_open && expected <= PACE_BRIEF)
    signals_survey_quickly();
  if ((expected > PACE_BRIEF ? signals_survey() : is_open) && !settings.check)
    launch->pause = serve_pause;
  int64_t started = expected >= PACE_TIMED ? clock_now() : 0;
  bool done = cpu_run(launch);
  if (done && started)
    pace_learn(launch, clock_now() - started);
  return done;
}

static bool run_on_gpu(struct launch *launch, struct device *device, struct entry **queued) {
  const char *why = launch->nest->why_no_image;
  if (launch->skew == CUT_AT_PIVOTS)
    return launch_refuse(launch, "it reads a row or a column that it also writes");
  if (!device->driver)
    return launch_refuse(launch, "%s", *why ? why : "the program has no driver for that GPU");
  if (!gpu_launch(launch, device, queued))
    return false;
  if (!(queued && *queued))
    sync_unless_it_may_wait(launch);
  return true;
}

// Returns the name of the device that has the launch, or null for the original loop. `queued` is
// null if it may not wait.
static const char *run(struct launch *launch, struct device *device, struct entry **queued) {
  launch->bytes = settings.report ? traffic_bytes(launch) : 0;
  if (device->kind == DEVICE_AUTO && launch->nest->flags & STENCIL_STATUS_IS_READ)
    launch->choice = "its file reads errno or the floating-point flags, which a GPU does not keep";
  else if (device->kind == DEVICE_AUTO)
    device = stays_choose(launch);
  if (device && device->kind == DEVICE_GPU && run_on_gpu(launch, device, queued)) {
    attempt.timed = NULL;
    return device->name;
  }
  if (attempt.timed)
    attempt.threads = cpu_threads(launch);
  sync_launch(launch);
  return (queued && (*queued = queue_launch(launch))) || run_on_cpu(launch) ? "cpu" : NULL;
}

// A small test should show what a large run would.
static struct device *choose_device(const char *clause) {
  struct device *device = start_device;
  if (clause && *clause && device->kind != DEVICE_SERIAL) {
    signals_hold();
    device = names_choose(clause, "a device clause");
  }
  return device->kind == DEVICE_AUTO && settings.check ? names_choose("cpu", "") : device;
}

// The echoes that wait have all run.
static void release_all_but_echoes(void) {
  struct queue *echoes = queue_exchange(NULL);
  sync_release(STENCIL_EVERYTHING);
  queue_exchange(echoes);
}

// Under STENCIL_CHECK. Sets `outcome` if the launch has run.
static const char *run_verified(struct launch *launch, struct device *device, int64_t *outcome,
                                struct entry **echo) {
  release_all_but_echoes();
  struct verification *check = verify_begin(launch);
  if (!check)
    return NULL;
  *echo = echo_launch(launch, device, check);
  struct queue *echoes = queue_exchange(NULL);
  const char *ran_on = run(launch, device, NULL);
  queue_exchange(echoes);
  *outcome = verify_launched(check, launch, ran_on);
  release_all_but_echoes();
  return ran_on;
}

static struct report_row *add_to_report(const struct launch *launch, const char *ran_on,
                                        struct entry *queued, int64_t started, int64_t began) {
  struct report_row *row =
      report_launch(launch->nest, ran_on, launch_points(launch), launch->reason);
  report_add_details(row, launch);
  report_add_time(row, report_own_nanoseconds() - started);
  trace_until_now(TRACE_LAUNCH, row, began);
  if (queued)
    queued->row = row;
  return row;
}

static int64_t check_and_run(struct launch *launch, const char *clause, const void *frame) {
  untiled_cause =
      (struct cause){.why = "this nest reads a table that a launch writes", launch->nest};
  struct device *device = disable_allows(launch) ? choose_device(clause) : NULL;
  launch->may_decline = device && device->kind == DEVICE_AUTO && launch->work >= LEAST_WORK;
  bool may_step = device && device->kind == DEVICE_CPU && steps_suit(launch->work);
  if ((launch->may_decline || may_step) && !start_sees_all && start_device == device)
    trials_enrol(launch->nest, launch->work, launch->may_decline);
  launch->is_on_trial = attempt.timed;
  launch->usual_rate = trials_best_rate(launch->nest, launch->work);
  bool is_timed = settings.report || attempt.timed;
  int64_t started = is_timed ? report_own_nanoseconds() : 0, began = trace_clock();
  bool is_legal = device && may_launch(launch, device, frame);
  if (launch->is_put_off)
    attempt.timed = NULL;
  attempt.check_nanoseconds = launch->check_nanoseconds =
      is_timed ? report_own_nanoseconds() - started : 0;
  int64_t outcome = STENCIL_DONE;
  struct entry *queued = NULL;
  const char *ran_on = !is_legal        ? NULL
                       : settings.check ? run_verified(launch, device, &outcome, &queued)
                                        : run(launch, device, &queued);
  if (ran_on)
    repeat_note(launch,
                settings.report ? add_to_report(launch, ran_on, queued, started, began) : NULL);
  legality_release(launch);
  sync_update();
  untiled_cause = (struct cause){.why = "this nest runs its original loop", launch->nest};
  if (!ran_on && __stencil_runtime_pending)
    sync_release(STENCIL_EVERYTHING);
  return ran_on ? outcome : fall_back(launch, launch_points(launch), started);
}

// While a GPU is being considered, each launch counts towards the move.
bool launch_queue_again(const struct stencil_nest *nest, const int64_t *words) {
  return queue_is_open_for_steps() && !start_sees_all && !settings.report && !settings.trace &&
         !leader_is_retiring() && !sanitizers_are_on() && !resident_has_buffers() &&
         !stays_is_watching() && queue_again(nest, words);
}

// Only a launch pays for this frame.
__attribute__((noinline)) int64_t launch_nest(const struct stencil_nest *nest, int64_t *words,
                                              int64_t work, const char *clause, const void *frame) {
  if (leader_is_retiring()) {
    sync_release(STENCIL_EVERYTHING);
    return STENCIL_RUN_ORIGINAL;
  }
  start_runtime();
  sync_update();
  if (settings.trace || settings.check || __stencil_runtime_pending)
    signals_hold();
  _Alignas(max_align_t) char room[ROOM_BYTES];
  struct launch launch = {.nest = nest,
                          .words = words,
                          .work = work,
                          .turn = status_next_turn(),
                          .room = room,
                          .room_bytes = settings.check ? 0 : sizeof room,
                          .before_probe = __stencil_runtime_pending ? sync_sources : NULL};
  return check_and_run(&launch, clause, frame);
}

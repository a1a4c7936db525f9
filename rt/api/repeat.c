#include "rt/api/repeat.h"

#include "rt/base/stack.h"
#include "rt/choice/trials.h"
#include "rt/legality/setups.h"
#include "rt/queue/steps.h"
#include "rt/report/table.h"

#include <errno.h>

// All that could make a repeat go another way is in the setup's words, or has held signals.
void repeat_note(const struct launch *launch, struct report_row *row) {
  struct setup *setup = launch->whole && !launch->asked_system && !__stencil_runtime_may_disable
                            ? setups_find(launch->nest, launch->words)
                            : NULL;
  if (!setup || setups_is_on_gpu(setup))
    return;
  setup->modes = float_modes_now();
  setup->is_alone = launch->is_alone;
  setup->report.row = row;
  setup->report.bytes = launch->bytes;
  setup->kernel = launch->whole;
}

__attribute__((always_inline)) static void call_kernel(const struct setup *setup,
                                                       const int64_t *words) {
  static const int64_t origin[STENCIL_MAX_DEPTH];
  int error = errno;
  setup->kernel(words, origin, setup->counts, &(int64_t){0}, no_shifts);
  if (!errno) // a kernel with a square root stores its errors, or else zero
    errno = error;
}

// The clock would slow a brief one, so most of those are taken to last as long as the one before.
// A handler may free the setup while the kernel runs.
__attribute__((noinline)) static void call_and_report(const struct stencil_nest *nest,
                                                      struct setup *setup, const int64_t *words) {
  enum { BRIEF = 10000, REPEATS_PER_READING = 8 };
  struct report_row *row = setup->report.row;
  int64_t nanoseconds = setup->report.nanoseconds;
  bool is_timed = setup->report.repeats++ % REPEATS_PER_READING == 0 || nanoseconds > BRIEF;
  report_count(row, launch_points_of(nest, words));
  row->bytes += setup->report.bytes;
  int64_t started = is_timed ? report_nanoseconds() : 0;
  call_kernel(setup, words);
  if (is_timed) {
    nanoseconds = report_nanoseconds() - started;
    if ((setup = setups_find(nest, words)))
      setup->report.nanoseconds = nanoseconds;
  }
  report_add_time(row, nanoseconds);
}

bool repeat_run(const struct stencil_nest *nest, const int64_t *words) {
  struct setup *setup = __stencil_runtime_pending ? NULL : setups_find(nest, words);
  if (!setup || !setup->kernel || !float_modes_equal(setup->modes, float_modes_now()) ||
      (setup->is_alone && attempt.way != WAY_ONE_THREAD) || !stack_has_room() ||
      (steps_suit(setup->work) && !attempt.timed && steps_are_due(nest, setup->work)))
    return false;
  if (setup->copy) {
    int64_t started = attempt.timed || setup->report.row ? report_nanoseconds() : 0;
    if (!tables_are_unchanged(setup->copy, 1))
      return false;
    attempt.check_nanoseconds = started ? report_nanoseconds() - started : 0;
    if (setup->report.row) {
      setup->report.row->check_nanoseconds += attempt.check_nanoseconds;
      report_add_time(setup->report.row, attempt.check_nanoseconds);
    }
  }
  if (setup->report.row)
    call_and_report(nest, setup, words);
  else
    call_kernel(setup, words);
  return true;
}

#include "rt/api/serve.h"

#include "rt/api/copies.h"
#include "rt/api/directives.h"
#include "rt/api/keepers.h"
#include "rt/api/launch.h"
#include "rt/api/leader.h"
#include "rt/api/library.h"
#include "rt/api/original.h"
#include "rt/api/repeat.h"
#include "rt/api/sync.h"
#include "rt/base/signals.h"
#include "rt/base/stack.h"
#include "rt/base/status.h"
#include "rt/choice/disable.h"
#include "rt/choice/trials.h"
#include "rt/data/longjmp.h"
#include "rt/legality/legality.h"
#include "rt/queue/queue.h"
#include "rt/report/untiled.h"
#include "rt/verify/verify.h"
#include "rt/verify/watch.h"

static int64_t dispatch(const struct request *request) {
  const union argument *a = request->arguments;
  if (request->service >= OPEN || request->service == JUMP)
    signals_hold();
  switch (request->service) {
  case LAUNCH:
    if (__stencil_runtime_pending && !a[3].constant &&
        launch_queue_again(a[0].constant, a[1].constant))
      return STENCIL_DONE;
    return launch_nest(a[0].constant, a[1].pointer, a[2].number, a[3].constant, a);
  case TOUCH:
    if (a[2].number == STENCIL_ENDS)
      queue_overwrite(a[0].number, a[1].number);
    sync_ranges(RANGES_OF(a[0].number, a[1].number), a[2].number);
    break;
  case CALL:
    sync_call(a[0].pointer);
    break;
  case LIBRARY:
    return library_may_call(a[0].pointer, a[1].number, a[2].pointer);
  case STRING:
    library_sync_string(a[0].constant);
    break;
  case BOUND:
    return queue_bound(a[0].number, a[1].number, a[2].number, a[3].pointer);
  case STORE:
    return sync_store(a[0].constant, a[1].constant);
  case COPY:
    return sync_copy(a[0].number, a[1].constant, (unsigned char)a[2].number, a[3].number);
  case RELEASE:
    sync_release(a[0].number);
    break;
  case JUMP:
    directives_jump(a[0].pointer);
    break;
  case SKIP:
    return launch_skip(a[0].constant, a[1].number);
  case FINISH:
    verify_finish(a[0].number);
    break;
  case REWIND:
    verify_rewind(a[0].number);
    break;
  case RESULT:
    verify_result(a[0].number, a[1].constant, a[2].number, a[3].constant);
    break;
  case BEGIN:
    return disable_begin(a[0].constant, a[1].number, a[2].number, a[3].number);
  case END:
    disable_end();
    break;
  case OPEN:
    directives_open(a[0].pointer, a[1].number, a[2].function,
                    (struct sections){a[3].constant, a[4].number});
    break;
  case CLOSE:
    directives_close(a[0].pointer);
    break;
  case DIRECTIVE:
    directives_alone(a[0].number, (struct sections){a[1].constant, a[2].number});
    break;
  case LEAVE:
    leader_dismiss(request->from, (uintptr_t)a[0].number, (uintptr_t)a[1].number);
    break;
  }
  return 0;
}

// Signals stay held while memory is behind the program. Unseen code must have them as it expects,
// though, even under `data`, whose promise then covers the handlers too.
static bool keeps_hold(enum service service, bool was_held) {
  if (!signals_hold_number() || !sync_is_stale())
    return false;
  if (leader_is_retiring()) {
    sync_release(STENCIL_EVERYTHING);
    return false;
  }
  if (service == RELEASE || service == JUMP || (service > LAST_IN_REGION && !was_held))
    return false;
  if (!queue_is_overdue() && !signals_are_due())
    return true;
  untiled_cause = (struct cause){.why = "a signal handler may not wait any longer", .is_own = true};
  sync_drain();
  sync_release(STENCIL_UNPROMISED);
  return false;
}

static void answer(void *context) {
  struct request *request = context;
  bool was_pending = __stencil_runtime_pending, was_held = signals_hold_number();
  copies_greet_rivals();
  keepers_enter();
  if (request->cause) {
    untiled_cause = (struct cause){.why = *request->cause};
    *request->cause = NULL;
  }
  request->answer = dispatch(request);
  if (!keepers_are_linked())
    __stencil_runtime_pending = 0;
  request->holds = keeps_hold(request->service, was_held);
  untiled_cause = (struct cause){0}; // its library may be unloaded
  keepers_leave();
  leader_inform(request->from, !was_pending && __stencil_runtime_pending);
}

// What takes no lock and holds no signal needs none of the guards.
static bool answer_at_once(struct request *request) {
  const union argument *a = request->arguments;
  if (request->service == FINISH && !(a[0].number & STENCIL_DONE)) {
    original_end(a[0].number);
    return true;
  }
  if (request->service != LAUNCH)
    return false;
  if (attempt.table)
    trials_start(a[3].constant ? NULL : a[0].constant, a[2].number);
  if (attempt.way == WAY_ORIGINAL)
    return original_begin_again(a[0].constant, a[1].constant, &request->answer);
  request->answer = STENCIL_DONE;
  return !a[3].constant && repeat_run(a[0].constant, a[1].constant);
}

__attribute__((noinline)) static void answer_with_guards(struct request *request) {
  status_enter();
  if (watch_is_on())
    watch_check_errno();
  stack_call(answer, request);
  status_leave();
  if (!request->holds)
    signals_release();
}

void serve(struct request *request) {
  if (!answer_at_once(request))
    answer_with_guards(request);
  if (attempt.timed &&
      (request->service == LAUNCH ? request->answer == STENCIL_DONE
                                  : request->service == FINISH || attempt.nanoseconds))
    trials_stop();
}

struct paused {
  struct stencil_token token; // first, for the callback
  struct launch *launch;
  void (*abandon)(void *context);
  void *context;
};

static void abandon_launch(void *token) {
  const struct paused *paused = token;
  paused->abandon(paused->context);
  legality_release(paused->launch);
}

void serve_pause(struct launch *launch, void (*abandon)(void *context), void *context) {
  if (!signals_survey())
    return;
  sync_release(STENCIL_UNPROMISED);
  struct paused paused = {.launch = launch, .abandon = abandon, .context = context};
  jump_watch(&paused.token, abandon_launch);
  keepers_leave();
  status_leave();
  signals_release();
  signals_hold();
  status_enter();
  keepers_enter();
  jump_unwatch(&paused.token);
  launch->turn = status_next_turn();
  signals_survey();
}

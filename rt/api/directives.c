#include "rt/api/directives.h"

#include "rt/api/sync.h"
#include "rt/data/longjmp.h"
#include "rt/data/promise.h"
#include "rt/verify/watch.h"

static void release(void) {
  if (__stencil_runtime_pending)
    sync_release(STENCIL_UNPROMISED);
}

static void sync_table(const struct ranges *pointers) {
  if (__stencil_runtime_pending)
    sync_ranges(pointers, false);
}

// After the `data` sections have changed.
static void renew_watch(void) {
  watch_renew();
  sync_update();
}

// A nest within a `host` statement may upload a whole array while a non-blocking call still fills a
// part of it. So the device's copy of that part is stale at the statement's end.
static void end(struct promise *promise) {
  enum stencil_directive directive = promise_directive(promise);
  if (__stencil_runtime_pending && directive == STENCIL_HOST_WRITE)
    sync_ranges(promise_ranges(promise), true);
  if (__stencil_runtime_pending && directive == STENCIL_SCRATCH_DATA)
    sync_discard(promise_ranges(promise));
  bool shows = watch_is_on() && is_host(directive);
  if (shows)
    watch_seen(promise_ranges(promise));
  promise_close(promise);
  if (shows)
    watch_send_away();
  if (directive == STENCIL_DATA)
    renew_watch();
}

// The end of the region is skipped as well, and its arrays may be freed next.
void directives_jump(struct stencil_token *token) {
  struct promise *promise = promise_find(token);
  if (promise)
    end(promise);
  release();
}

void directives_open(struct stencil_token *token, enum stencil_directive directive,
                     void (*left)(void *token), struct sections sections) {
  section_before_table = sync_table;
  // Of the directives that a jump leaves open, only `data` would do harm.
  jump_clear(token);
  bool watched = left && jump_watch(token, left);
  if (directive == STENCIL_DATA && !watched)
    sections.count = 0;
  struct promise *promise = promise_open(token, directive, sections);
  if (directive == STENCIL_DATA)
    renew_watch();
  if (__stencil_runtime_pending && is_host(directive))
    sync_ranges(promise ? promise_ranges(promise) : ALL_ADDRESSES, directive == STENCIL_HOST_WRITE);
  if (watch_is_on() && is_host(directive))
    watch_send_away();
}

void directives_close(struct stencil_token *token) {
  struct promise *promise = promise_find(token);
  if (promise)
    end(promise);
  else if (__stencil_runtime_pending)
    sync_ranges(ALL_ADDRESSES, true);
  jump_unwatch(token);
}

void directives_alone(enum stencil_directive directive, struct sections sections) {
  section_before_table = sync_table;
  if (directive == STENCIL_ENTER_DATA) {
    promise_enter(sections);
    renew_watch();
  } else if (directive == STENCIL_EXIT_DATA) {
    promise_exit(sections);
    renew_watch();
    release();
  } else if (__stencil_runtime_pending) {
    sync_ranges(ALL_ADDRESSES, true);
  }
}

// The entry points of the data directives.
#include "rt/abi.h"
#include "rt/abi_directives.h"
#include "rt/jump.h"
#include "rt/pending.h"
#include "rt/promise.h"

#include <errno.h>
#include <stdarg.h>

static struct sections read_words(int64_t *words, int64_t count, va_list arguments) {
  for (int64_t i = 0; i < count; i++)
    words[i] = va_arg(arguments, int64_t);
  return (struct sections){words, count};
}

static void release(void) {
  if (__stencil_v1_pending)
    __stencil_v1_release(STENCIL_UNPROMISED);
}

// A nest within a `host` statement may upload a whole array while a non-blocking call still fills a
// part of it. So the device's copy of that part is stale at the statement's end.
static void end(struct promise *promise) {
  if (__stencil_v1_pending && promise_directive(promise) == STENCIL_HOST_WRITE)
    pending_sync(promise_ranges(promise), true);
  if (__stencil_v1_pending && promise_directive(promise) == STENCIL_SCRATCH_DATA)
    pending_discard(promise_ranges(promise));
  promise_close(promise);
}

// The end of the region is skipped as well, and its arrays may be freed next.
static void leave_by_jump(void *token) {
  int saved = errno;
  struct promise *promise = promise_find(token);
  if (promise)
    end(promise);
  release();
  errno = saved;
}

void __stencil_v1_open(struct stencil_token *token, int64_t directive, int64_t own_frame,
                       int64_t count, ...) {
  int saved = errno;
  int64_t words[count + 1];
  va_list arguments;
  va_start(arguments, count);
  struct sections sections = read_words(words, count, arguments);
  va_end(arguments);

  // Of the directives that a jump leaves open, only `data` would do harm.
  jump_clear(token);
  bool watched = own_frame && jump_watch(token, leave_by_jump);
  if (directive == STENCIL_DATA && !watched)
    sections.count = 0;
  struct promise *promise = promise_open(token, directive, sections);
  if (__stencil_v1_pending && (directive == STENCIL_HOST_READ || directive == STENCIL_HOST_WRITE))
    pending_sync(promise ? promise_ranges(promise) : ALL_ADDRESSES,
                 directive == STENCIL_HOST_WRITE);
  errno = saved;
}

void __stencil_v1_close(struct stencil_token *token) {
  int saved = errno;
  struct promise *promise = promise_find(token);
  if (promise)
    end(promise);
  else if (__stencil_v1_pending)
    pending_sync(ALL_ADDRESSES, true);
  jump_unwatch(token);
  errno = saved;
}

void __stencil_v1_directive(int64_t directive, int64_t count, ...) {
  int saved = errno;
  int64_t words[count + 1];
  va_list arguments;
  va_start(arguments, count);
  struct sections sections = read_words(words, count, arguments);
  va_end(arguments);

  if (directive == STENCIL_ENTER_DATA) {
    promise_enter(sections);
  } else if (directive == STENCIL_EXIT_DATA) {
    promise_exit(sections);
    release();
  } else if (__stencil_v1_pending) {
    pending_sync(ALL_ADDRESSES, true);
  }
  errno = saved;
}

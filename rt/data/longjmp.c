// glibc keeps a list of buffers for each thread, for the pthread_cleanup_push of old programs, and
// every kind of longjmp calls those that lie between its own frame and its target's. It goes by
// their addresses, which mean nothing on the stack of a coroutine or in the frames that
// AddressSanitizer keeps on the heap.
#include "rt/data/longjmp.h"

#include "rt/base/stack.h"

#include <pthread.h>

void _pthread_cleanup_push(struct _pthread_cleanup_buffer *buffer, void (*routine)(void *),
                           void *argument);
void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *buffer, int execute);

_Static_assert(sizeof(struct stencil_token) >= sizeof(struct _pthread_cleanup_buffer),
               "a token holds a buffer");

static struct _pthread_cleanup_buffer *buffer_in(struct stencil_token *token) {
  return (struct _pthread_cleanup_buffer *)token;
}

void jump_watch_always(struct stencil_token *token, void (*left)(void *token)) {
  _pthread_cleanup_push(buffer_in(token), left, token);
}

bool jump_watch(struct stencil_token *token, void (*left)(void *token)) {
  if (!stack_is_own(token))
    return false;
  jump_watch_always(token, left);
  return true;
}

void jump_clear(struct stencil_token *token) {
  buffer_in(token)->__routine = NULL;
}

static void do_nothing(void *unused) {
  (void)unused;
}

// A coroutine's stack may be an array on the thread's, so the buffer need not be the newest.
// Pushing another is the only way to the head of the list.
void jump_unwatch(struct stencil_token *token) {
  if (!buffer_in(token)->__routine)
    return;
  struct _pthread_cleanup_buffer head, *newer = &head;
  _pthread_cleanup_push(&head, do_nothing, NULL);
  while (newer && newer->__prev != buffer_in(token))
    newer = newer->__prev;
  if (newer)
    newer->__prev = buffer_in(token)->__prev;
  _pthread_cleanup_pop(&head, 0);
}

// Runs the workload again and again, and refuses the first request for memory or for a thread, then
// the second, and so on: once only, and then that and all after it.
//
//   faults fresh   each time in a new process
//   faults warm    in one process, after a run in which nothing fails
//   faults N       once, in which the Nth fails
//
// With EVERYWHERE it takes the place of libc's allocator; otherwise it needs the linker's --wrap.
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WRONG = 3, NOTHING_FAILED = 4 };

uint64_t accelerated(void), plain(void);

static uint64_t wanted;
static atomic_long requests, first_refused, last_refused;

static bool is_refused(void) {
  long request = ++requests;
  if (request < first_refused || request > last_refused)
    return false;
  errno = ENOMEM;
  return true;
}

#ifdef EVERYWHERE
#define OURS(name) name
#define REAL(name) __libc_##name
#define __libc_aligned_alloc __libc_memalign
#else
#define OURS(name) __wrap_##name
#define REAL(name) __real_##name
#endif
// NOLINTBEGIN(bugprone-macro-parentheses): they are lists
#define REFUSABLE(name, parameters, arguments)                                                     \
  void *REAL(name) parameters;                                                                     \
  void *OURS(name) parameters {                                                                    \
    return is_refused() ? NULL : REAL(name) arguments;                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)
REFUSABLE(malloc, (size_t size), (size))
REFUSABLE(calloc, (size_t count, size_t size), (count, size))
REFUSABLE(realloc, (void *old, size_t size), (old, size))
REFUSABLE(aligned_alloc, (size_t alignment, size_t size), (alignment, size))

int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument) {
  return is_refused() ? EAGAIN : __real_pthread_create(thread, attributes, start, argument);
}

static int attempt(long first, bool lasts) {
  requests = 0;
  first_refused = first;
  last_refused = lasts ? INT64_MAX : first;
  uint64_t got = accelerated();
  last_refused = 0;
  return got != wanted ? WRONG : requests < first ? NOTHING_FAILED : 0;
}

static int attempt_in_child(long first, bool lasts) {
  int status = -1;
  if (fork() == 0)
    exit(attempt(first, lasts));
  wait(&status);
  return WIFEXITED(status) ? WEXITSTATUS(status) : status;
}

int main(int argc, char **argv) {
  const char *mode = argv[argc - 1];
  wanted = plain();
  bool is_fresh = strcmp(mode, "fresh") == 0;
  if (!is_fresh && strcmp(mode, "warm") != 0)
    return attempt(strtol(mode, NULL, 10), false);
  if (!is_fresh && accelerated() != wanted)
    return WRONG;
  long first = 0;
  for (int outcome = 0; outcome != NOTHING_FAILED;)
    for (int lasts = (first++, 0); lasts < 2; lasts++) {
      outcome = (is_fresh ? attempt_in_child : attempt)(first, lasts);
      if (outcome && outcome != NOTHING_FAILED) {
        printf("outcome %d if request %ld%s fails\n", outcome, first, lasts ? " and later" : "");
        return 1;
      }
    }
  printf("right whichever of %ld requests fails\n", first - 1);
}

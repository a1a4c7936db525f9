// All that compiled code calls, as requests to the leader.
#include "rt/api/exports.h"

#include "rt/abi/nest.h"
#include "rt/api/copies.h"
#include "rt/api/leader.h"
#include "rt/base/arch.h"
#include "rt/base/pages.h"
#include "rt/base/process.h"
#include "rt/base/signals.h"
#include "rt/data/longjmp.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

static void update(int64_t may_disable, int64_t pending) {
  if (__atomic_load_n(&__stencil_runtime_may_disable, __ATOMIC_RELAXED) != may_disable)
    __atomic_store_n(&__stencil_runtime_may_disable, may_disable, __ATOMIC_RELAXED);
  __stencil_runtime_pending = pending;
}

__thread const char *__stencil_runtime_cause;

static struct follower self = {.update = update};
static struct leader *_Atomic lasting; // the leader, if it cannot be unloaded before this copy
static __thread struct leader *visited;

void exports_follow(void) {
  sigset_t saved;
  signals_block(&saved);
  if (!self.leader)
    copies_find_leader(&self);
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
}

static void start_visit(void) {
  while (!visited) {
    if (!self.leader)
      exports_follow();
    self.entering++;
    struct leader *leader = self.leader;
    if (leader)
      leader->visitors++;
    visited = leader;
    self.entering--;
  }
}

static void end_visit(void *unused) {
  (void)unused;
  struct leader *leader = visited;
  visited = NULL;
  if (leader)
    leader->visitors--;
}

// A signal's handler may leave the request by siglongjmp.
__attribute__((noinline)) static void visit(struct request *request) {
  struct stencil_token token;
  jump_watch_always(&token, end_visit);
  start_visit();
  struct leader *leader = visited;
  if (leader->is_permanent || leader_is_own(leader))
    lasting = leader;
  request->from = leader_is_own(leader) ? NULL : &self;
  leader->serve(request);
  if (!request->holds || lasting)
    end_visit(NULL);
  jump_unwatch(&token);
}

static int64_t ask(enum service service, const union argument *arguments) {
  struct leader *leader = lasting;
  struct request request = {service, arguments, leader_is_own(leader) ? NULL : &self,
                            .cause = &__stencil_runtime_cause};
  if (leader)
    leader->serve(&request);
  else
    visit(&request);
  return request.answer;
}
#define ASK(service, ...) ask(service, (union argument[]){__VA_ARGS__})

void exports_leave(void) {
  struct range own = process_own_addresses();
  if (self.leader && !leader_is_own(self.leader))
    ASK(LEAVE, {own.low}, {own.high});
}

// NOLINTNEXTLINE(readability-non-const-parameter): the launch writes the words
int64_t __stencil_runtime_launch(const struct stencil_nest *nest, int64_t *words, int64_t work,
                                 const char *clause) {
  return ASK(LAUNCH, {.constant = nest}, {.pointer = words}, {work}, {.constant = clause});
}

int64_t __stencil_runtime_skip(const struct stencil_nest *nest, int64_t why) {
  return ASK(SKIP, {.constant = nest}, {why});
}

void __stencil_runtime_finish(int64_t token) {
  ASK(FINISH, {token});
}

void __stencil_runtime_rewind(int64_t token) {
  ASK(REWIND, {token});
}

void __stencil_runtime_result(int64_t token, const char *name, int64_t type, int64_t low,
                              int64_t high) {
  ASK(RESULT, {token}, {.constant = name}, {type}, {.constant = (int64_t[]){low, high}});
}

int64_t __stencil_runtime_begin(const char *file, int64_t first_line, int64_t last_line) {
  return ASK(BEGIN, {.constant = file}, {first_line}, {last_line},
             {.pointer = __builtin_frame_address(0)});
}

void __stencil_runtime_end(int64_t answer) {
  ASK(END, {answer});
}

int32_t __stencil_runtime_readable(int64_t address, int64_t size) {
  return pages_readable(NULL, address, size);
}

void __stencil_runtime_call(struct stencil_function *function) {
  ASK(CALL, {.pointer = function});
}

void __stencil_runtime_library(struct stencil_function *function, int64_t use, void *stream) {
  const char *cause = __stencil_runtime_cause;
  if (ASK(LIBRARY, {.pointer = function}, {use}, {.pointer = stream}))
    return;
  __stencil_runtime_cause = cause;
  __stencil_runtime_release(STENCIL_UNPROMISED);
}

void __stencil_runtime_string(const char *string) {
  ASK(STRING, {.constant = string});
}

// NOLINTNEXTLINE(readability-non-const-parameter): the leader writes it
int64_t __stencil_runtime_bound(const void *address, int64_t size, int64_t need, double *bound) {
  return ASK(BOUND, {.constant = address}, {size}, {need}, {.pointer = bound});
}

int32_t __stencil_runtime_may_compute(const struct stencil_nest *nest) {
  for (int64_t i = 0; i < nest->function_count; i++) {
    const int64_t *verdict = &nest->functions[i]->verdict;
    if (__atomic_load_n(verdict, __ATOMIC_RELAXED) == STENCIL_UNJUDGED)
      __stencil_runtime_call(nest->functions[i]);
    if (__atomic_load_n(verdict, __ATOMIC_RELAXED) != STENCIL_LIBRARYS)
      return false;
  }
  return !float_modes_trap(float_modes_now());
}

int32_t __stencil_runtime_swap_errno(int32_t value) {
  int32_t old = errno;
  errno = value;
  return old;
}

void __stencil_runtime_touch(const void *address, int64_t size, int64_t how) {
  ASK(TOUCH, {.constant = address}, {(int64_t)((uintptr_t)address + (uint64_t)size)}, {how});
}

void __stencil_runtime_release(int64_t what) {
  ASK(RELEASE, {what});
}

void __stencil_runtime_move(void *to, const void *from, int64_t size) {
  if (!ASK(COPY, {.pointer = to}, {.constant = &(int64_t){(int64_t)(uintptr_t)from}}, {0}, {size}))
    memmove(to, from, (size_t)size);
}

void __stencil_runtime_fill(void *to, int64_t byte, int64_t size) {
  if (!ASK(COPY, {.pointer = to}, {0}, {byte}, {size}))
    memset(to, (int)byte, (size_t)size);
}

// Declares `words`, and fills it with the variable arguments.
#define READ_WORDS(last, count)                                                                    \
  int64_t words[(count) + 1];                                                                      \
  va_list arguments;                                                                               \
  va_start(arguments, last);                                                                       \
  for (int64_t i = 0; i < (count); i++)                                                            \
    words[i] = va_arg(arguments, int64_t);                                                         \
  va_end(arguments)

void __stencil_runtime_store(const struct stencil_store *store, ...) {
  READ_WORDS(store, store->word_count);
  if (!ASK(STORE, {.constant = store}, {.constant = words}))
    store->run(words);
}

// It is this copy's, since the leader may be unloaded while the statement runs.
static void leave_by_jump(void *token) {
  ASK(JUMP, {.pointer = token});
}

PART(directives)
void __stencil_runtime_open(struct stencil_token *token, int64_t directive, int64_t own_frame,
                            int64_t count, ...) {
  READ_WORDS(count, count);
  ASK(OPEN, {.pointer = token}, {directive}, {.function = own_frame ? leave_by_jump : NULL},
      {.constant = words}, {count});
}

PART(directives) void __stencil_runtime_close(struct stencil_token *token) {
  ASK(CLOSE, {.pointer = token});
}

PART(directives) void __stencil_runtime_directive(int64_t directive, int64_t count, ...) {
  READ_WORDS(count, count);
  ASK(DIRECTIVE, {directive}, {.constant = words}, {count});
}

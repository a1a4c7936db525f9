// All that compiled code calls. Each call is a request to one function, `serve`, so that the
// libraries of a process can share a runtime although each has a copy: the first copy that was
// loaded serves the others, its *followers*. Only the variables that compiled code tests exist in
// each, and are kept in step.
#include "rt/exports.h"

#include "rt/check.h"
#include "rt/copies.h"
#include "rt/directives.h"
#include "rt/disable.h"
#include "rt/pending.h"
#include "rt/site.h"
#include "rt/stack.h"
#include "rt/watch.h"

#include <errno.h>
#include <stdarg.h>

// Each starts with the value that makes compiled code call.
int64_t __stencil_v2_least_work, __stencil_v2_may_disable = 1;
__thread int64_t __stencil_v2_pending = 1;

struct follower {
  struct follower *next;
  void (*update)(int64_t least_work, int64_t may_disable, int64_t pending);
};

union argument {
  int64_t number;
  void *pointer;
  const void *constant;
};

struct request {
  enum {
    JOIN,
    LEAVE,
    LAUNCH,
    SKIP,
    FINISH,
    REWIND,
    RESULT,
    BEGIN,
    END,
    TOUCH,
    RELEASE,
    STORE,
    COPY,
    OPEN,
    CLOSE,
    DIRECTIVE
  } service;
  const union argument *arguments;
  struct follower *from; // or null
  int64_t answer;
};

static server *leader; // null unless this copy follows
static struct follower *followers;
static bool has_served;

static void dispatch(void *context) {
  struct request *request = context;
  const union argument *a = request->arguments;
  copies_greet_rivals();
  switch (request->service) {
  case LAUNCH:
    request->answer = launch_nest(a[0].constant, a[1].pointer, a[2].number, a[3].constant);
    break;
  case SKIP:
    request->answer = launch_skip(a[0].constant, a[1].number);
    break;
  case FINISH:
    launch_finish(a[0].number);
    break;
  case REWIND:
    check_rewind(a[0].number);
    break;
  case RESULT:
    check_result(a[0].number, a[1].constant, a[2].number, a[3].constant);
    break;
  case BEGIN:
    request->answer = disable_begin(a[0].constant, a[1].number, a[2].number, a[3].number);
    break;
  case END:
    disable_end();
    break;
  case TOUCH:
    pending_sync(RANGES_OF(a[0].number, a[1].number), a[2].number);
    break;
  case RELEASE:
    pending_release(a[0].number);
    break;
  case STORE:
    pending_store(a[0].constant, a[1].constant);
    break;
  case COPY:
    pending_copy(a[0].number, a[1].constant, (unsigned char)a[2].number, a[3].number);
    break;
  case OPEN:
    directives_open(a[0].pointer, a[1].number, a[2].number,
                    (struct sections){a[3].constant, a[4].number});
    break;
  case CLOSE:
    directives_close(a[0].pointer);
    break;
  default:
    directives_alone(a[0].number, (struct sections){a[1].constant, a[2].number});
  }
}

static void enrol(struct follower *follower, bool joins) {
  shared_lock();
  struct follower **link = &followers;
  while (*link && *link != follower)
    link = &(*link)->next;
  __atomic_store_n(link, joins ? follower : follower->next, __ATOMIC_RELAXED);
  shared_unlock();
}

static void inform(const struct follower *follower) {
  follower->update(__atomic_load_n(&__stencil_v2_least_work, __ATOMIC_RELAXED),
                   __atomic_load_n(&__stencil_v2_may_disable, __ATOMIC_RELAXED),
                   __stencil_v2_pending);
}

void __stencil_v2_serve(struct request *request) {
  if (request->service == JOIN || request->service == LEAVE) {
    // The dynamic linker may have made the follower's variables these already.
    if (request->arguments->pointer != &__stencil_v2_least_work)
      enrol(request->from, request->service == JOIN);
    return;
  }
  int saved = errno;
  bool was_pending = __stencil_v2_pending;
  if (!__atomic_load_n(&has_served, __ATOMIC_RELAXED))
    __atomic_store_n(&has_served, true, __ATOMIC_RELAXED);
  if (watch_is_on())
    watch_check_errno();
  stack_call(dispatch, request);
  // A follower that wrongly thinks something pending asks, and learns better.
  if (request->from)
    inform(request->from);
  if (!was_pending && __stencil_v2_pending && __atomic_load_n(&followers, __ATOMIC_RELAXED)) {
    shared_lock();
    for (const struct follower *follower = followers; follower; follower = follower->next)
      inform(follower);
    shared_unlock();
  }
  errno = saved;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes it
static void set_if_changed(int64_t *variable, int64_t value) {
  if (__atomic_load_n(variable, __ATOMIC_RELAXED) != value)
    __atomic_store_n(variable, value, __ATOMIC_RELAXED);
}

static void update(int64_t least_work, int64_t may_disable, int64_t pending) {
  set_if_changed(&__stencil_v2_least_work, least_work);
  set_if_changed(&__stencil_v2_may_disable, may_disable);
  __stencil_v2_pending = pending;
}

static int64_t ask(int service, const union argument *arguments) {
  static struct follower self = {.update = update};
  struct request request = {service, arguments, leader ? &self : NULL, 0};
  (leader ? leader : __stencil_v2_serve)(&request);
  return request.answer;
}
#define ASK(service, ...) ask(service, (union argument[]){__VA_ARGS__})

bool exports_follow(server *first) {
  if (first == __stencil_v2_serve || has_served)
    return false;
  leader = first;
  ASK(JOIN, {.pointer = &__stencil_v2_least_work});
  return true;
}

void exports_leave(void) {
  if (leader)
    ASK(LEAVE, {.pointer = &__stencil_v2_least_work});
}

// NOLINTNEXTLINE(readability-non-const-parameter): the launch writes the words
int64_t __stencil_v2_launch(const struct stencil_nest *nest, int64_t *words, int64_t work,
                            const char *clause) {
  return ASK(LAUNCH, {.constant = nest}, {.pointer = words}, {work}, {.constant = clause});
}

int64_t __stencil_v2_skip(const struct stencil_nest *nest, int64_t why) {
  return ASK(SKIP, {.constant = nest}, {why});
}

void __stencil_v2_finish(int64_t token) {
  ASK(FINISH, {token});
}

void __stencil_v2_rewind(int64_t token) {
  ASK(REWIND, {token});
}

void __stencil_v2_result(int64_t token, const char *name, int64_t type, int64_t low, int64_t high) {
  ASK(RESULT, {token}, {.constant = name}, {type}, {.constant = (int64_t[]){low, high}});
}

int64_t __stencil_v2_begin(const char *file, int64_t first_line, int64_t last_line) {
  return ASK(BEGIN, {.constant = file}, {first_line}, {last_line},
             {.pointer = __builtin_frame_address(0)});
}

void __stencil_v2_end(int64_t answer) {
  ASK(END, {answer});
}

int32_t __stencil_v2_readable(int64_t address, int64_t size) {
  return pages_readable(NULL, address, size);
}

void __stencil_v2_touch(const void *address, int64_t size, int64_t writes) {
  ASK(TOUCH, {.constant = address}, {(int64_t)((uintptr_t)address + (uint64_t)size)}, {writes});
}

void __stencil_v2_release(int64_t what) {
  ASK(RELEASE, {what});
}

void __stencil_v2_move(void *to, const void *from, int64_t size) {
  ASK(COPY, {.pointer = to}, {.constant = &(int64_t){(int64_t)(uintptr_t)from}}, {0}, {size});
}

void __stencil_v2_fill(void *to, int64_t byte, int64_t size) {
  ASK(COPY, {.pointer = to}, {0}, {byte}, {size});
}

// Declares `words`, and fills it with the variable arguments.
#define READ_WORDS(last, count)                                                                    \
  int64_t words[(count) + 1];                                                                      \
  va_list arguments;                                                                               \
  va_start(arguments, last);                                                                       \
  for (int64_t i = 0; i < (count); i++)                                                            \
    words[i] = va_arg(arguments, int64_t);                                                         \
  va_end(arguments)

void __stencil_v2_store(const struct stencil_store *store, ...) {
  READ_WORDS(store, store->word_count);
  ASK(STORE, {.constant = store}, {.constant = words});
}

void __stencil_v2_open(struct stencil_token *token, int64_t directive, int64_t own_frame,
                       int64_t count, ...) {
  READ_WORDS(count, count);
  ASK(OPEN, {.pointer = token}, {directive}, {own_frame}, {.constant = words}, {count});
}

void __stencil_v2_close(struct stencil_token *token) {
  ASK(CLOSE, {.pointer = token});
}

void __stencil_v2_directive(int64_t directive, int64_t count, ...) {
  READ_WORDS(count, count);
  ASK(DIRECTIVE, {directive}, {.constant = words}, {count});
}

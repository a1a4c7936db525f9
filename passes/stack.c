// LLVM's runOnNewStack starts a thread. clang keeps its crash recovery and its time trace for each
// thread, so this only switches stacks.
#include "passes/stack.h"

#include <stddef.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

// Of addresses. Only the pages that are used take memory.
enum { MOST_BYTES = 512 << 20, GUARD_BYTES = 1 << 20 };

// makecontext passes no pointer.
static _Thread_local struct {
  void (*work)(void *context);
  void *context;
} next;

static void start(void) {
  next.work(next.context);
}

// Under `ulimit -v`, the heap needs the addresses more.
static size_t choose_size(void) {
  struct rlimit limit;
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur / 16 < MOST_BYTES ? limit.rlim_cur / 16
                                                                               : MOST_BYTES;
}

void stack_run_on_large(void (*work)(void *context), void *context) {
  size_t size = choose_size();
  void *stack = mmap(NULL, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) {
    work(context);
    return;
  }
  mprotect(stack, GUARD_BYTES, PROT_NONE);
  ucontext_t here, there;
  getcontext(&there);
  there.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
  there.uc_link = &here;
  makecontext(&there, start, 0);
  next.work = work;
  next.context = context;
  swapcontext(&here, &there);
  munmap(stack, size);
}

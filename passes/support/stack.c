// LLVM's runOnNewStack starts a thread. clang keeps its crash recovery and its time trace for each
// thread, so this only switches stacks.
#include "passes/support/stack.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

// Of addresses. Only the pages that are used take memory.
enum { MOST_BYTES = 512 << 20, GUARD_BYTES = 1 << 20 };

// The stack is kept, since the plugin asks for it once for each declaration.
static _Thread_local struct {
  stack_t stack;
  void (*work)(void *context); // null unless the stack is in use
  void *context;
} loan;

static void start(void) {
  loan.work(loan.context);
}

static bool map_stack(void) {
  // Under `ulimit -v`, the heap needs the addresses more.
  struct rlimit limit;
  bool is_short = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur / 16 < MOST_BYTES;
  size_t size = is_short ? limit.rlim_cur / 16 : MOST_BYTES;
  void *low = mmap(NULL, size, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (low == MAP_FAILED)
    return false;
  mprotect(low, GUARD_BYTES, PROT_NONE);
  loan.stack = (stack_t){.ss_sp = low, .ss_size = size};
  return true;
}

void stack_run_on_large(void (*work)(void *context), void *context) {
  if (loan.work || (!loan.stack.ss_sp && !map_stack())) {
    work(context);
    return;
  }
  ucontext_t here, there;
  getcontext(&there);
  there.uc_stack = loan.stack;
  there.uc_link = &here;
  makecontext(&there, start, 0);
  loan.work = work;
  loan.context = context;
  swapcontext(&here, &there);
  loan.work = NULL;
}

#include "rt/verify/culprit.h"

#include "rt/base/arch.h"
#include "rt/base/pin.h"
#include "rt/base/settings.h"
#include "rt/site/site.h"
#include "rt/verify/element.h"

#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

#define ADVICE "; add '#pragma stencil host(...)' before the statement that does this"
enum { MOST_NAMES = 64 };

// These need the shared lock.
static struct name {
  const struct stencil_nest *nest;
  struct view view;
  int64_t origin;
} names[MOST_NAMES];
static unsigned names_learnt;
static struct ranges trapped;

static struct sigaction program_action;

void culprit_learn_names(const struct launch *launch) {
  pin_library(launch->nest);
  shared_lock();
  for (const struct view *view = launch->views; view < launch->views + launch->nest->access_count;
       view++) {
    if (!view_is_kernels(view) || view->wild)
      continue;
    int64_t origin = view->access->origin == STENCIL_NONE ? 0 : launch->words[view->access->origin];
    struct name *name = names;
    while (name < names + MOST_NAMES && (name->nest != launch->nest || name->origin != origin ||
                                         name->view.access->array != view->access->array))
      name++;
    if (name == names + MOST_NAMES)
      *(name = &names[names_learnt++ % MOST_NAMES]) = (struct name){launch->nest, *view, origin};
    name->view.low = min64(name->view.low, origin ? min64(origin, view->low) : view->low);
    name->view.high = max64(name->view.high, view->high);
  }
  shared_unlock();
}

// Names the element by the latest nest that used its array.
static struct element locate(int64_t address, struct range range, char place[2 * ELEMENT_PLACE]) {
  snprintf(place, ELEMENT_PLACE, "address %#" PRIx64, address);
  for (unsigned age = 1; age <= MOST_NAMES; age++) {
    const struct name *name = &names[(names_learnt - age) % MOST_NAMES];
    if (!name->nest || address < name->view.low || address >= name->view.high)
      continue;
    struct element element = element_in(&name->view, address, range);
    char own[ELEMENT_PLACE];
    element_name(name->nest->text + name->view.access->name, name->origin, element, own);
    snprintf(place, (size_t)2 * ELEMENT_PLACE, "%s, as the nest at %s:%" PRId64 " calls it,", own,
             name->nest->file, name->nest->line);
    return element;
  }
  return (struct element){.address = address, .size = 1};
}

void culprit_wrote(int64_t address, struct range range, const char *expected) {
  char place[2 * ELEMENT_PLACE], before[ELEMENT_TEXT], after[ELEMENT_TEXT];
  shared_lock();
  struct element element = locate(address, range, place);
  settings_fail("check failed: %s changed from %s to %s while a data directive held it" ADVICE,
                place, element_print(element, expected + (element.address - range.low), before),
                element_print(element, pointer_to(element.address), after));
}

void culprit_called_system(void) {
  settings_fail("check failed: a system call was given memory that a data directive held, and "
                "failed with EFAULT" ADVICE);
}

static void on_fault(int number, siginfo_t *information, void *context) {
  int64_t address = (int64_t)(uintptr_t)information->si_addr;
  bool locked = shared_lock_or_give_up();
  if (information->si_code == SEGV_ACCERR && ranges_meet(&trapped, address, address + 1)) {
    char place[2 * ELEMENT_PLACE];
    locate(address, (struct range){0, INT64_MAX}, place);
    settings_fail("check failed: %s is %s while a data directive holds it" ADVICE, place,
                  arch_fault_is_write(context) ? "written" : "read");
  }
  if (locked)
    shared_unlock();
  if (program_action.sa_flags & SA_SIGINFO) {
    program_action.sa_sigaction(number, information, context);
  } else if (program_action.sa_handler != SIG_DFL && program_action.sa_handler != SIG_IGN) {
    program_action.sa_handler(number);
  } else {
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    pthread_kill(pthread_self(), number);
  }
}

static bool protect(struct range pages, bool traps) {
  return mprotect(pointer_to(pages.low), (size_t)(pages.high - pages.low),
                  traps ? PROT_NONE : PROT_READ | PROT_WRITE) == 0;
}

// Needs the shared lock, or a process of one thread.
static void trap_nothing(void) {
  for (int64_t i = 0; i < trapped.count; i++)
    protect(trapped.items[i], false);
  trapped.count = 0;
}

// A child may read what is unspecified.
static void start_trapping(void) {
  pthread_atfork(NULL, NULL, trap_nothing);
  sigaction(SIGSEGV,
            &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
            &program_action);
}

void culprit_trap(struct range pages, bool traps) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start_trapping);
  shared_lock();
  // Either may fail for want of memory, or of mappings.
  if (!(traps ? ranges_add : ranges_remove)(&trapped, pages.low, pages.high) ||
      !protect(pages, traps))
    trap_nothing();
  shared_unlock();
}

#include "rt/base/signals.h"

#include "rt/base/clock.h"
#include "rt/base/relay.h"

#include <pthread.h>
#include <unistd.h>

enum { LOOK_INTERVAL = 40 * MILLISECOND };

static __thread struct {
  bool is_on, is_surveyed, has_handlers;
  bool is_main;                  // as of the first hold
  int cancel_state, cancel_type; // the program's, as is the mask
  sigset_t mask;
  int64_t number, last_look;
} hold;

static bool is_fault(int number) {
  return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL ||
         number == SIGTRAP || number == SIGSYS;
}

void signals_block(sigset_t *saved) {
  sigset_t blocked;
  sigfillset(&blocked);
  for (int number = 1; number <= SIGSYS; number++)
    if (is_fault(number))
      sigdelset(&blocked, number);
  pthread_sigmask(SIG_BLOCK, &blocked, saved);
}

// glibc acts on a request that is already on its way if the type is asynchronous, whatever the
// state.
void signals_hold(void) {
  if (hold.is_on)
    return;
  if (hold.number++ == 0)
    hold.is_main = gettid() == getpid();
  if (hold.is_main)
    relay_start(false);
  signals_block(&hold.mask);
  if (hold.is_main)
    relay_narrow(&hold.mask);
  pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, &hold.cancel_type);
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &hold.cancel_state);
  hold.is_on = true;
  hold.is_surveyed = false;
  hold.last_look = 0;
}

void signals_release(void) {
  if (!hold.is_on)
    return;
  hold.is_on = false;
  pthread_setcancelstate(hold.cancel_state, NULL);
  pthread_setcanceltype(hold.cancel_type, NULL);
  if (hold.is_main)
    relay_stop();
  pthread_sigmask(SIG_SETMASK, &hold.mask, NULL);
  if (hold.is_main)
    relay_deliver();
}

void signals_forget(void) {
  relay_forget();
  hold.is_main = true;
}

int64_t signals_hold_number(void) {
  return hold.is_on ? hold.number : 0;
}

static bool may_be_cancelled(void) {
  return hold.cancel_state == PTHREAD_CANCEL_ENABLE &&
         hold.cancel_type == PTHREAD_CANCEL_ASYNCHRONOUS;
}

// Returns whether any of those that are asked for has a handler. Bit 0 is for signal 1.
static bool let_through(uint64_t asked) {
  sigset_t harmless;
  sigemptyset(&harmless);
  bool has_handlers = false;
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action;
    if (!(asked >> (number - 1) & 1) || is_fault(number) || sigismember(&hold.mask, number) ||
        sigaction(number, NULL, &action) != 0)
      continue;
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN)
      sigaddset(&harmless, number);
    else
      has_handlers = true;
  }
  pthread_sigmask(SIG_UNBLOCK, &harmless, NULL);
  return has_handlers;
}

bool signals_survey(void) {
  signals_hold();
  if (!hold.is_surveyed) {
    hold.has_handlers = let_through(UINT64_MAX);
    if (hold.is_main && hold.has_handlers) {
      relay_start(true);
      relay_narrow(&hold.mask);
    }
  }
  hold.is_surveyed = true;
  return hold.has_handlers || may_be_cancelled();
}

void signals_survey_quickly(void) {
  signals_hold();
  if (!hold.is_surveyed)
    let_through(1u << (SIGINT - 1) | 1u << (SIGTERM - 1) | 1u << (SIGALRM - 1));
}

static bool any_is_pending(void) {
  sigset_t pending;
  sigpending(&pending);
  for (int number = 1; number < NSIG; number++)
    if (sigismember(&pending, number) == 1 && !sigismember(&hold.mask, number))
      return true;
  return hold.is_main && relay_has_signal();
}

// A request to cancel cannot be seen without acting on it.
bool signals_are_due(void) {
  int64_t now = clock_coarsely();
  if (!hold.last_look)
    hold.last_look = now;
  if (now - hold.last_look < LOOK_INTERVAL)
    return false;
  hold.last_look = now;
  return signals_survey() && (may_be_cancelled() || any_is_pending());
}

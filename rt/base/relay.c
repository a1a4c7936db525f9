#include "rt/base/relay.h"

#include "rt/base/clock.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define BIT(number) ((uint32_t)1 << (number))
#define EACH_SIGNAL(each, set)                                                                     \
  for (int(each) = 1; (set) && (each) < SIGNALS; (each)++)                                         \
    if ((set) & BIT(each))

enum { SIGNALS = 32, LOOK_INTERVAL = 20 * MILLISECOND };

// Those that are sent to a process, rather than to the thread that causes them.
static const uint32_t relayed = BIT(SIGHUP) | BIT(SIGINT) | BIT(SIGQUIT) | BIT(SIGUSR1) |
                                BIT(SIGUSR2) | BIT(SIGALRM) | BIT(SIGTERM) | BIT(SIGCHLD) |
                                BIT(SIGCONT) | BIT(SIGTSTP) | BIT(SIGXCPU) | BIT(SIGWINCH) |
                                BIT(SIGIO) | BIT(SIGPWR);

static atomic_int workers;
static int64_t next_look;
static uint32_t handled, replaced;
static struct sigaction actions[SIGNALS]; // the program's
static siginfo_t informations[SIGNALS];
static _Atomic uint32_t kept, unwanted; // the second are those that the program has blocked
static atomic_bool is_on;

void relay_count_workers(int change) {
  workers += change;
}

static bool is_handler(const struct sigaction *action) {
  return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

// Another thread may only get to run it after the hold has ended.
static void stand_in(int number, siginfo_t *information, void *context) {
  bool is_main = gettid() == getpid();
  if (is_main || (information->si_code != SI_TKILL && !(unwanted & BIT(number)))) {
    informations[number] = *information;
    kept |= BIT(number);
    if (is_on || !(atomic_fetch_and(&kept, ~BIT(number)) & BIT(number)))
      return;
    if (!is_main) {
      tgkill(getpid(), getpid(), number);
      return;
    }
  }
  if (is_handler(&actions[number]) && actions[number].sa_flags & SA_SIGINFO)
    actions[number].sa_sigaction(number, information, context);
  else if (is_handler(&actions[number]))
    actions[number].sa_handler(number);
}

// The folder has a link for each thread, and two more.
bool relay_has_other_threads(void) {
  struct stat folder;
  return fstatat(AT_FDCWD, "/proc/self/task", &folder, 0) == 0 &&
         (int)folder.st_nlink - 2 > 1 + workers;
}

static void note(int number, const struct sigaction *action) {
  if (action->sa_sigaction != stand_in)
    actions[number] = *action;
}

// Too costly for each short hold.
static void look(void) {
  uint32_t asked = relay_has_other_threads() ? relayed : 0;
  handled = 0;
  EACH_SIGNAL (number, asked) {
    struct sigaction action;
    sigaction(number, NULL, &action);
    note(number, &action);
    handled |= is_handler(&action) ? BIT(number) : 0;
  }
}

// The program may have changed it meanwhile, on another thread.
static void put_back(int number) {
  struct sigaction found;
  replaced &= ~BIT(number);
  sigaction(number, &actions[number], &found);
  if (found.sa_sigaction != stand_in)
    sigaction(number, &found, NULL);
}

// A stand-in that is not on only passes its signal on, so a handler may leave this at any point.
void relay_start(bool is_long) {
  int64_t now = clock_coarsely();
  if (is_long || now >= next_look) {
    look();
    next_look = now + LOOK_INTERVAL;
  }
  EACH_SIGNAL (number, handled & ~replaced) {
    struct sigaction ours = actions[number], found;
    ours.sa_sigaction = stand_in;
    ours.sa_flags = (int)((unsigned)ours.sa_flags & ~SA_RESETHAND) | SA_SIGINFO;
    sigaction(number, &ours, &found);
    note(number, &found);
    replaced |= BIT(number);
  }
  if (replaced)
    is_on = true;
}

void relay_narrow(const sigset_t *mask) {
  EACH_SIGNAL (number, replaced) {
    unwanted = sigismember(mask, number) ? unwanted | BIT(number) : unwanted & ~BIT(number);
    if (unwanted & BIT(number) || !is_handler(&actions[number]))
      put_back(number);
  }
}

bool relay_has_signal(void) {
  return kept;
}

void relay_stop(void) {
  if (!replaced && !is_on)
    return;
  sigset_t set;
  sigemptyset(&set);
  EACH_SIGNAL (number, replaced)
    sigaddset(&set, number);
  pthread_sigmask(SIG_UNBLOCK, &set, NULL);
  is_on = false;
  EACH_SIGNAL (number, replaced)
    put_back(number);
}

void relay_deliver(void) {
  EACH_SIGNAL (number, kept) {
    kept &= ~BIT(number);
    syscall(SYS_rt_tgsigqueueinfo, getpid(), getpid(), number, &informations[number]);
  }
}

void relay_forget(void) {
  is_on = false;
  EACH_SIGNAL (number, replaced)
    put_back(number);
  kept = workers = 0;
  next_look = 0;
}

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#include "harness.h"

enum { CHECKED_CELLS = 48, EARLIER_ERROR = ENOLINK };

struct process process;
static sigjmp_buf place;
struct __jmp_buf_tag *const escape = place;
static int attempts_left;
static volatile sig_atomic_t is_inside, ticks, is_torn, has_trapped;
static _Thread_local int is_main_thread;
static volatile long *cells;
static long cell_count;

long *wind_clock(long count) {
  long *block = array(BITS64, 2 * count + 1);
  memset(block, 0, (2 * count + 1) * sizeof *block);
  cell_count = count;
  cells = block;
  return block;
}

// What holds between any two statements of the region.
static void check_cell(long at) {
  long early = cells[at], late = cells[cell_count + at], finished = cells[2 * cell_count];
  is_torn |= !(finished <= late && late <= early && early <= finished + 1);
}

static void set_timer(int microseconds) {
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = microseconds}, NULL);
}

// The timer is set anew each time, and for longer, so that the program gets on however slow
// signals and page faults are.
static void on_tick(int number) {
  if (!is_inside)
    return;
  is_torn |= !is_main_thread;
  for (long i = 0; cell_count && i <= CHECKED_CELLS; i++)
    check_cell((cell_count - 1) * i / CHECKED_CELLS);
  if (++ticks == process.jump && is_main_thread) {
    is_inside = 0;
    siglongjmp(escape, number);
  }
  set_timer(process.tick + ticks);
}

static void on_trap(int number) {
  if (!is_inside || !is_main_thread)
    abort();
  is_inside = 0;
  has_trapped = 1;
  siglongjmp(escape, number);
}

static void handle(int number, void (*handler)(int)) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
  sigfillset(&action.sa_mask);
  sigaction(number, &action, NULL);
}

void prepare(struct process wanted) {
  process = wanted;
  attempts_left = wanted.jump ? 2 : 1;
  is_main_thread = 1;
  if (wanted.tick)
    handle(SIGALRM, on_tick);
  if (wanted.traps)
    handle(SIGFPE, on_trap);
}

int is_due(void) {
  if (attempts_left == 1)
    process.jump = 0;
  if (attempts_left == 0)
    process = (struct process){0};
  return attempts_left-- > 0;
}

void enter(void) {
  ticks = has_trapped = 0;
  fesetenv(FE_DFL_ENV);
  fesetround(process.rounding);
  feenableexcept(process.traps);
  errno = EARLIER_ERROR;
  is_inside = 1;
  if (process.tick)
    set_timer(process.tick);
}

static void restore(void) {
  fesetenv(FE_DFL_ENV);
  is_inside = 0;
  set_timer(0);
  for (long i = 0; i < cell_count; i++)
    check_cell(i);
  if (is_torn) {
    fputs("a handler or a jump found the clock torn, or ran on another thread\n", stderr);
    exit(EXIT_FAILURE);
  }
  note("trap", has_trapped ? 1 + cells[2 * cell_count] : 0);
  cell_count = 0;
}

void leave(int error, int flags) {
  int rounding = fegetround(), traps = fegetexcept();
  restore();
  note("modes", rounding | traps);
  note("errno", error);
  note("flags", flags & FE_ALL_EXCEPT);
}

void give_up(void) {
  LEAVE();
  siglongjmp(escape, 1);
}

void recover(void) {
  restore();
  finish();
}

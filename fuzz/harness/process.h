// The state of the process while a region runs.
#pragma once

// What a trial asks for. All zero is the state that a process starts with.
struct process {
  int rounding; // as fesetround takes it
  int traps;    // as feenableexcept takes them; a trap ends the trial
  int tick;     // microseconds between two runs of a handler that checks the clock
  int jump;     // the trial is first tried without output, and left from this run of the handler
  int sharing;  // an enum sharing
};
enum sharing { PRIVATE, SHARED, MAPPED_TWICE };

// Goes before the call of a trial.
#define UNDER(...)                                                                                 \
  for (prepare((struct process){__VA_ARGS__}); is_due();)                                          \
    if (__sigsetjmp(escape, 1))                                                                    \
      recover();                                                                                   \
    else

// These go around the region. It is the program's own file that reads errno and the flags.
void enter(void);
#define LEAVE() leave(*__errno_location(), fetestexcept(-1))

// Ends a trial that is UNDER some state, from within its region.
__attribute__((noreturn)) void give_up(void);

// A step adds one to each of `early`, does its work, copies `early` to `late`, and then counts
// itself in `*finished`. All are in one block of 2 * count + 1, which this returns.
long *wind_clock(long count);

// For the macros, and for harness.c.
extern struct process process;
extern struct __jmp_buf_tag *const escape;
void prepare(struct process wanted);
int is_due(void);
void recover(void);
void leave(int error, int flags);
// NOLINTBEGIN(readability-redundant-declaration): a program has no system header.
__attribute__((returns_twice)) int __sigsetjmp(struct __jmp_buf_tag *, int);
int *__errno_location(void);
int fetestexcept(int);
// NOLINTEND(readability-redundant-declaration)

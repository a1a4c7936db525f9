// The environment variables, read once.
#ifndef STENCIL_RT_BASE_SETTINGS_H
#define STENCIL_RT_BASE_SETTINGS_H

#include "rt/base/machine.h"

#include <stdbool.h>

struct settings {
  const char *device; // as written, but never empty
  const char *report; // null if nothing is timed, empty if only for the trace, "1" for the table
  const char *trace;  // or null
  bool check;         // once settings_check has been called
  int threads, sharers;
  enum stencil_cpu_level cpu_level;
  int64_t level2_bytes, level3_bytes, step_work;
  bool forces_steps; // for tests: they wait from the first on, whatever the clock says
};

extern struct settings settings;

static inline struct hardware settings_hardware(void) {
  return (struct hardware){settings.threads, settings.level2_bytes, settings.level3_bytes,
                           settings.step_work, settings.sharers};
}

// Ends the program if a variable has a bad value.
void settings_read(void);

// Whether STENCIL_CHECK is on. A directive needs to know before the first launch.
bool settings_check(void);

// A copy, which a later change of the environment leaves alone. Null if it is unset or empty.
const char *settings_variable(const char *name);

// Before the runtime is unloaded.
void settings_free(void);

// Prints one line and ends the program.
__attribute__((format(printf, 1, 2), noreturn)) void settings_fail(const char *format, ...);

#endif

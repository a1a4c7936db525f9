// The environment variables, read once.
#ifndef STENCIL_RT_SETTINGS_H
#define STENCIL_RT_SETTINGS_H

#include "rt/machine.h"

struct settings {
  const char *device; // as written, but never empty
  const char *report; // null for none
  int threads;
  enum stencil_cpu_level cpu_level;
  int64_t level2_bytes, level3_bytes;
};

extern struct settings settings;

static inline struct hardware settings_hardware(void) {
  return (struct hardware){settings.threads, settings.level2_bytes, settings.level3_bytes};
}

// Ends the program if a variable has a bad value.
void settings_read(void);

// Prints one line and ends the program.
__attribute__((format(printf, 1, 2), noreturn)) void settings_fail(const char *format, ...);

#endif

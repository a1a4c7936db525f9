// A thread's rounding, flush-to-zero and trapping modes. The functions of fenv.h are in libm, which
// the program may not link.
#ifndef STENCIL_RT_FLOAT_MODES_H
#define STENCIL_RT_FLOAT_MODES_H

#include <stdbool.h>
#include <stdint.h>

struct float_modes {
  uint32_t sse;
  uint16_t x87;
};

static const struct float_modes float_modes_default = {.sse = 0x1f80, .x87 = 0x37f};

static inline struct float_modes float_modes_now(void) {
  struct float_modes modes;
  __asm__ volatile("stmxcsr %0\n\tfnstcw %1" : "=m"(modes.sse), "=m"(modes.x87));
  return modes;
}

static inline void float_modes_restore(struct float_modes modes) {
  __asm__ volatile("ldmxcsr %0\n\tfnclex\n\tfldcw %1"
                   :
                   : "m"(modes.sse), "m"(modes.x87)
                   : "memory");
}

// Sets the default modes, and returns the old ones.
static inline struct float_modes float_modes_reset(void) {
  struct float_modes modes = float_modes_now();
  float_modes_restore(float_modes_default);
  return modes;
}

static inline bool float_modes_equal(struct float_modes a, struct float_modes b) {
  enum { EXCEPTION_FLAGS = 0x3f };
  return (a.sse | EXCEPTION_FLAGS) == (b.sse | EXCEPTION_FLAGS) && a.x87 == b.x87;
}

#endif

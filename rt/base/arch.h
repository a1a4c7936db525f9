// All that depends on the host's architecture. Each has a header that gives the same names.
#ifndef STENCIL_RT_BASE_ARCH_H
#define STENCIL_RT_BASE_ARCH_H

#include "rt/abi/nest.h"

enum { ARCH_NAME_BYTES = 12 };

// As STENCIL_VECTORS spells them. A level that the architecture lacks has an empty name.
extern const char arch_level_names[STENCIL_CPU_LEVELS][ARCH_NAME_BYTES];
// The widest that this processor has.
enum stencil_cpu_level arch_cpu_level(void);

// Calls function(context) on the stack that ends at `top`.
void arch_call_on(void *context, void (*function)(void *), void *top);

#ifdef __aarch64__
#include "rt/base/arch_aarch64.h"
#else
#include "rt/base/arch_x86_64.h"
#endif

// Sets the default modes, and returns the old ones.
static inline struct float_modes float_modes_reset(void) {
  struct float_modes modes = float_modes_now();
  float_modes_restore(float_modes_default);
  return modes;
}

#endif

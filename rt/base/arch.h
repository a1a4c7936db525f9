// All that depends on the host's architecture. Each has a header that gives the same names.
#ifndef STENCIL_RT_BASE_ARCH_H
#define STENCIL_RT_BASE_ARCH_H

#include "rt/base/arch_x86_64.h"

#endif

// The descriptors that the compiler emits and the runtime reads.
#ifndef STENCIL_RT_ABI_H
#define STENCIL_RT_ABI_H

#include <stdint.h>

enum stencil_image_kind { STENCIL_PTX, STENCIL_HSACO, STENCIL_SPIRV };

// A GPU kernel for one chip. The bytes are aligned to 16, and PTX is followed by a zero.
struct stencil_image {
  int64_t kind;
  const char *chip; // "sm_50", "gfx942", "gfx11-generic", or "" for SPIR-V
  const unsigned char *bytes;
  int64_t size;
};

#endif

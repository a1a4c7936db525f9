#include "rt/gpu/vendors.h"

// Weak, so that the compiler assumes nothing of what they give.
#define VENDOR(name)                                                                               \
  PART(name) __attribute__((weak)) const struct driver *vendors_##name(void) {                     \
    return &name##_driver;                                                                         \
  }
VENDOR(cuda)
VENDOR(hip)
VENDOR(opencl)

const struct driver *vendors_driver(enum stencil_image_kind kind) {
  return kind == STENCIL_PTX     ? vendors_cuda()
         : kind == STENCIL_HSACO ? vendors_hip()
                                 : vendors_opencl();
}

// The drivers that this program has.
#ifndef STENCIL_RT_GPU_VENDORS_H
#define STENCIL_RT_GPU_VENDORS_H

#include "rt/driver/driver.h"

// Or null.
const struct driver *vendors_driver(enum stencil_image_kind kind);

#endif

// Finds the kinds of arithmetic in a SPIR-V module; merely moving a float is none.
#ifndef STENCIL_RT_DRIVER_SPIRV_H
#define STENCIL_RT_DRIVER_SPIRV_H

#include "rt/driver/driver.h"

enum { SPIRV_MAGIC = 0x07230203 };

struct arithmetic {
  bool halves, floats, doubles, float_division_or_sqrt;
};

// Adds to `uses`. Fails if the image is damaged.
bool spirv_scan(const struct stencil_image *image, struct arithmetic *uses,
                struct driver_error *error);

#endif

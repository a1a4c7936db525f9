// Lets marked code run without the passes: each region is shown in round brackets.
#include <stdio.h>

int __stencil_region_begin(int flags, int condition, const char *device, int tiles, int reductions,
                           ...) {
  return putchar('(');
}

void __stencil_region_end(int *token) {
  putchar(')');
}

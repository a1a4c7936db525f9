// A first run protects nothing if the fault ends the process. A device that is named is still used.
//
// REQUIRES: hip-headers
// RUN: ulimit -S -c 0 && rm -rf %t && mkdir %t && cd %t
// RUN: %{stand-in} -D__HIP_PLATFORM_AMD__ %S/Inputs/hip.c -o libamdhip64.so.7
// RUN: %{with-drivers} %s %{root}/rt/{gpu/device,gpu/vendors,base/ranks,base/reserve}.c -o test
// RUN: env LD_LIBRARY_PATH=%t ROCM=70 ./test | grep -x 'auto takes hip:0; hip is hip:0'
// RUN: env LD_LIBRARY_PATH=%t ROCM=64 ./test | grep -x 'auto takes no risk; hip is hip:0'

#include "Inputs/harness.h"
#include "rt/gpu/device.h"

#include <stdio.h>

int main(void) {
  bool too_risky = false;
  const struct device *fast = device_open_fast(1 << STENCIL_HSACO, &too_risky);
  assert(too_risky == !fast);
  const struct device *named = device_find(STENCIL_HSACO, 0, &(const char *){NULL});
  assert(!device_obstacle(named));
  printf("auto takes %s; hip is %s\n", fast ? fast->name : "no risk", named->name);
}

// device_close_all leaves a vendor nothing of ours, with work in flight or after a fault, and the
// device can then be opened again. The leak checker sees the records, and the stand-ins' objects.
//
// REQUIRES: cuda-headers, hip-headers, opencl-headers
// RUN: ulimit -S -c 0 && rm -rf %t && mkdir %t && cd %t
// RUN: %{stand-in} %S/Inputs/cuda.c -o libcuda.so.1
// RUN: %{stand-in} -D__HIP_PLATFORM_AMD__ %S/Inputs/hip.c -o libamdhip64.so.7
// RUN: %{stand-in} %S/Inputs/opencl.c -o libOpenCL.so.1
// RUN: %{with-drivers} %s %{root}/rt/{gpu/device,gpu/vendors,base/ranks,base/reserve}.c -o test
// RUN: %if spirv %{ %{spirv} %S/Inputs/kernels.cl -o k.spv %}
// DEFINE: %{run} = env LD_LIBRARY_PATH=%t TIMED=1
//
// RUN: %{run} ./test sm_50 2 | FileCheck %s --check-prefixes=CUDA,TWICE
// CUDA:      cuModuleUnload
// CUDA:      cuMemHostUnregister
// CUDA:      cuStreamDestroy
// CUDA-NEXT: cuCtxPopCurrent
// CUDA-NEXT: cuDevicePrimaryCtxRelease
// RUN: %{run} ./test gfx942 2 | FileCheck %s --check-prefixes=HIP,TWICE
// HIP: hipModuleUnload
// HIP: hipHostUnregister
// HIP: hipStreamDestroy
// RUN: %if spirv %{ %{run} ./test k.spv 2 | FileCheck %s --check-prefixes=OPENCL,TWICE %}
// OPENCL: clEnqueueUnmapMemObject
// RUN: %if pocl %{ env ASAN_OPTIONS=detect_leaks=0 ./test k.spv 2 | \
// RUN:   FileCheck %s --check-prefix=TWICE %}
// TWICE-COUNT-2: closed after working
//
// RUN: for image in sm_50 gfx942 %if spirv %{ k.spv %}; do \
// RUN:   %{run} FAIL_COMMAND=20 ./test $image 1 | grep -x 'closed after a fault' || exit; done

#include "Inputs/deferred.h"
#include "Inputs/harness.h"
#include "rt/gpu/device.h"
#include "rt/site/site.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 64, LAUNCHES = 100 };

// Leaves one buffer in the pool, one in use, and launches in flight.
static bool work(struct device *device, void *kernel) {
  const struct driver *driver = device->driver;
  struct driver_error error = {0};
  int64_t values[ITEMS] = {0}, words[] = {1, 1};
  void *idle = driver->allocate(device->handle, 1 << 20, &error);
  void *buffer = driver->allocate(device->handle, sizeof values, &error);
  driver->release(device->handle, idle);
  assert(driver->count_buffers(device->handle) == 1);
  struct driver_launch launch = {{1, 1, 1}, {ITEMS, 1, 1}, (void *[]){buffer, buffer}, 2, words, 2};
  bool done = driver->upload(device->handle, buffer, 0, values, sizeof values, &error) &&
              driver->launch(device->handle, kernel, &launch, &error) &&
              driver->download(device->handle, buffer, 0, values, sizeof values, &error);
  assert(done && values[ITEMS - 1] == 1);
  for (int i = 0; done && i < LAUNCHES; i++)
    done = driver->launch(device->handle, kernel, &launch, &error);
  return done;
}

// The staging is the only mapping that a fork would not copy.
static int count_stagings(void) {
  FILE *maps = fopen("/proc/self/smaps", "r");
  assert(maps);
  int count = 0;
  for (char line[512]; fgets(line, sizeof line, maps);)
    count += strncmp(line, "VmFlags:", 8) == 0 && strstr(line, " dc ");
  fclose(maps);
  return count;
}

int main(int argc, char **argv) {
  assert(argc == 3);
  set_up_process();
  for (long rounds = strtol(argv[2], NULL, 10); rounds > 0; rounds--) {
    struct stencil_image image = make_image(argv[1]);
    struct device *device = device_find(image.kind, 0, &(const char *){NULL});
    struct site site = {.kernels = calloc(1, sizeof *site.kernels)};
    site.kernels->site = &site;
    device->kernels = site.kernels;
    void *kernel = device->driver->load(device->handle, &image, 1, "scale", &site.kernels->error);
    free((void *)image.bytes);
    bool works = work(device, kernel);
    device_close_all();
    check_process();
    assert(!site.kernels && deferred_waiting() == 0 && device_count_blocks() == 0);
    assert(count_stagings() == 0);
    printf("closed after %s\n", works ? "working" : "a fault");
  }
}

// The OpenCL driver on pocl: the host's bits, the limits, and a process left as it was found.
//
// REQUIRES: pocl
// RUN: rm -rf %t && mkdir %t
// RUN: %{spirv} %S/Inputs/kernels.cl -o %t/k.spv
// RUN: %{with-drivers} %s -o %t/test
// RUN: %{with-drivers} %S/Inputs/exercise.c -o %t/exercise
// DEFINE: %{env} = env POCL_CACHE_DIR=%t/cache ASAN_OPTIONS=detect_leaks=0
// DEFINE: %{expect} = FileCheck %s --match-full-lines --check-prefix
//
// Without a linker pocl accepts every command. The probe finds that out.
// RUN: %{env} PATH=%t %t/exercise opencl 0 scale %t/k.spv | %{expect} NO-LINKER
// NO-LINKER: => clWaitForEvents failed: {{.*}} (pocl needs ld on PATH)
//
// RUN: %{env} POCL_DEVICES='pthread pthread' %t/test %t/k.spv | %{expect} CHECK
//
// The probe is now in pocl's cache and passes, so the launch itself has to fail.
// RUN: %{env} PATH=%t %t/exercise opencl 0 scale %t/k.spv | %{expect} NO-LINKER
//
// RUN: for part in "" PART=launches PART=transfers; do \
// RUN:   %{env} $part %t/exercise opencl 0 scale %t/k.spv | %{expect} LINKER || exit; done
// LINKER:      0 units
// LINKER-NEXT: => correct

#include "Inputs/harness.h"

#include <fenv.h>
#include <glob.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct driver *const driver = &opencl_driver;
static struct stencil_image image;
static _Thread_local struct driver_error error;
static _Thread_local void *device;

static void *load(const char *entry) {
  return driver->load(device, &image, 1, entry, &error);
}

static void expect_failure(bool done) {
  assert(!done);
  puts(error.text);
  check_process();
}

// The operands range from subnormal to large, and so do the results.
static void division_has_the_hosts_bits(void) {
  enum { COUNT = 4096 };
  float x[COUNT], y[COUNT], expected[COUNT];
  int caller_rounding = fegetround();
  fesetround(FE_TONEAREST);
  for (uint32_t i = 0; i < COUNT; i++) {
    uint32_t x_bits = 1 + i * 0x7f7ff, y_bits = i * 2654435761u % 0x7f800000;
    memcpy(&x[i], &x_bits, sizeof x_bits);
    memcpy(&y[i], &y_bits, sizeof y_bits);
    expected[i] = sqrtf(y[i]) / x[i];
  }
  fesetround(caller_rounding);
  void *kernel = load("divide"), *buffers[] = {driver->allocate(device, sizeof x, &error),
                                               driver->allocate(device, sizeof y, &error)};
  assert(kernel && buffers[0] && buffers[1]);
  assert(driver->upload(device, buffers[0], 0, x, sizeof x, &error));
  assert(driver->upload(device, buffers[1], 0, y, sizeof y, &error));
  struct driver_launch launch = {{COUNT / 64, 1, 1}, {64, 1, 1}, buffers, 2, NULL, 0};
  assert(driver->launch(device, kernel, &launch, &error));
  assert(driver->download(device, buffers[0], 0, x, sizeof x, &error));
  for (int i = 0; i < COUNT; i++)
    assert(x[i] == expected[i]);
}

static void *divide_on(void *which) {
  device = which;
  division_has_the_hosts_bits();
  return NULL;
}

static void two_devices_work_at_once(void) {
  void *second = driver->open(1, &error);
  pthread_t thread;
  assert(second && pthread_create(&thread, NULL, divide_on, second) == 0);
  division_has_the_hosts_bits();
  pthread_join(thread, NULL);
}

static void limits_are_clean_errors(void) {
  // CHECK: the kernel needs groups of 65536, and the device allows {{[0-9]+}}
  expect_failure(load("huge_group"));
  // CHECK: the kernel needs 268435456 bytes of local memory, and the device has {{[0-9]+}}
  expect_failure(load("huge_tile"));
  // CHECK: clCreateKernel failed: no such kernel
  expect_failure(load("other"));
  // CHECK: the device is out of memory
  expect_failure(driver->allocate(device, (size_t)1 << 60, &error));

  int64_t words[128] = {[0] = 7, [126] = 42}, result;
  void *kernel = load("widest"), *buffer = driver->allocate(device, sizeof result, &error);
  assert(kernel && buffer);
  const struct driver_launch refused[] = {
      // CHECK: the kernel has 129 arguments, and the limit is 128
      {{1, 1, 1}, {1, 1, 1}, &buffer, 1, words, 128},
      // CHECK: 0 groups of 1 along an axis cannot be launched
      {{1, 0, 1}, {1, 1, 1}, &buffer, 1, words, 127},
      // CHECK: 65536 groups of 1 along an axis cannot be launched
      {{1, 1, 65536}, {1, 1, 1}, &buffer, 1, words, 127},
      // CHECK: 32768 groups of 131072 along an axis cannot be launched
      {{32768, 1, 1}, {131072, 1, 1}, &buffer, 1, words, 127},
      // CHECK: the kernel needs groups of 65536, and the device allows {{[0-9]+}}
      {{1, 1, 1}, {256, 256, 1}, &buffer, 1, words, 127},
  };
  for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
    expect_failure(driver->launch(device, kernel, &refused[i], &error));

  struct driver_launch widest = {{1, 1, 1}, {1, 1, 1}, &buffer, 1, words, 127};
  assert(driver->launch(device, kernel, &widest, &error));
  assert(driver->download(device, buffer, 0, &result, sizeof result, &error) && result == 7042);
}

static void empty_transfers_succeed(void) {
  void *buffer = driver->allocate(device, 0, &error);
  assert(buffer && driver->upload(device, buffer, 0, "", 0, &error) &&
         driver->download(device, buffer, 0, &error, 0, &error));
  driver->release(device, buffer);
}

static void only_our_thread_takes_signals(void) {
  glob_t threads;
  assert(glob("/proc/self/task/*/status", 0, NULL, &threads) == 0 && threads.gl_pathc > 1);
  int listening = 0;
  for (size_t i = 0; i < threads.gl_pathc; i++) {
    FILE *status = fopen(threads.gl_pathv[i], "r");
    assert(status);
    for (char line[256]; fgets(line, sizeof line, status);)
      if (strncmp(line, "SigBlk:", 7) == 0)
        listening += !(strtoul(line + 7, NULL, 16) >> (SIGINT - 1) & 1);
    fclose(status);
  }
  assert(listening == 1);
}

int main(int argc, char **argv) {
  assert(argc == 2);
  image = make_image(argv[1]);
  set_up_process();
  device = driver->open(0, &error);
  assert(device);
  division_has_the_hosts_bits();
  limits_are_clean_errors();
  empty_transfers_succeed();
  only_our_thread_takes_signals();
  two_devices_work_at_once();
  // CHECK: there is no OpenCL SPIR-V device 99: the last is {{[1-9]}}
  expect_failure(driver->open(99, &error));
}

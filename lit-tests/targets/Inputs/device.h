// Runs one SPIR-V kernel through the runtime's OpenCL driver. Any failure ends the program.
#ifndef STENCIL_TESTS_DEVICE_H
#define STENCIL_TESTS_DEVICE_H

#include "rt/driver/driver.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_ARRAYS = 4, MAX_IMAGE_SIZE = 1 << 24 };

struct array {
  void *data;
  size_t size;
};

static inline void require(bool condition, const char *message) {
  if (condition)
    return;
  fprintf(stderr, "%s\n", message);
  exit(1);
}

// Sends every array, launches, and fetches them all again. `launch.buffers` is filled in here.
static inline void run_on_device(const char *path, const char *entry, struct driver_launch launch,
                                 const struct array *arrays) {
  static _Alignas(16) unsigned char bytes[MAX_IMAGE_SIZE];
  FILE *file = fopen(path, "rb");
  require(file, "cannot read the image");
  struct stencil_image image = {STENCIL_SPIRV, "", bytes, fread(bytes, 1, sizeof bytes, file), 0};
  fclose(file);

  const struct driver *driver = &opencl_driver;
  struct driver_error error;
  void *device = driver->open(0, &error), *buffers[MAX_ARRAYS];
  require(device, error.text);
  void *kernel = driver->load(device, &image, 1, entry, &error);
  require(kernel, error.text);
  for (size_t i = 0; i < launch.buffer_count; i++) {
    buffers[i] = driver->allocate(device, arrays[i].size, &error);
    require(buffers[i] &&
                driver->upload(device, buffers[i], 0, arrays[i].data, arrays[i].size, &error),
            error.text);
  }
  launch.buffers = buffers;
  require(driver->launch(device, kernel, &launch, &error), error.text);
  for (size_t i = 0; i < launch.buffer_count; i++)
    require(driver->download(device, buffers[i], 0, arrays[i].data, arrays[i].size, &error),
            error.text);
}

#endif

// Usage: exercise DRIVER INDEX ENTRY IMAGE...
//
// Takes a driver through each of its functions, with the kernel `scale` of kernels.cl, and prints
// "correct" or the first error. The process is checked after every step.
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = (2 * 8) * (3 * 2) * (4 * 1), MAX_IMAGES = 8 };

// Drivers never free these, so they stay reachable for the leak checker.
void *device, *kernel;

static const struct driver *driver;
static struct driver_error error;

static bool step(bool done) {
  check_process();
  return done;
}

// Both transfers go in two pieces, to use the offsets.
static bool compute(void *buffer) {
  int64_t values[ITEMS], words[] = {-3, INT64_C(1) << 40};
  for (int i = 0; i < ITEMS; i++)
    values[i] = i;
  void *buffers[] = {buffer, buffer};
  struct driver_launch launch = {{2, 3, 4}, {8, 2, 1}, buffers, 2, words, 2};
  size_t first = 5 * sizeof *values, rest = sizeof values - first;
  if (!step(driver->upload(device, buffer, 0, values, first, &error)) ||
      !step(driver->upload(device, buffer, first, values + 5, rest, &error)) ||
      !step(driver->launch(device, kernel, &launch, &error)) ||
      !step(driver->download(device, buffer, 0, values, first, &error)) ||
      !step(driver->download(device, buffer, first, values + 5, rest, &error)))
    return false;
  for (int i = 0; i < ITEMS; i++)
    assert(values[i] == i * words[0] + words[1]);
  return true;
}

// Fills 100 bytes, sends a rectangle into them, copies them, and fetches the copy in both ways.
static bool rearrange(void *buffer) {
  enum { SIZE = 100, FIRST = 7, COPY = 203, BYTE = 0xc3 };
  struct driver_rectangle shape = {3, 4, 2, 10, 50, true};
  unsigned char source[SIZE], whole[SIZE], part[SIZE] = {0};
  for (int i = 0; i < SIZE; i++)
    source[i] = (unsigned char)(i + 1);
  if (!step(driver->fill(device, buffer, FIRST, BYTE, SIZE, &error)) ||
      !step(driver->copy_rectangle(device, buffer, FIRST, source, &shape, &error)) ||
      !step(driver->copy(device, buffer, COPY, buffer, FIRST, SIZE, &error)) ||
      !step(driver->download(device, buffer, COPY, whole, SIZE, &error)))
    return false;
  shape.to_device = false;
  if (!step(driver->copy_rectangle(device, buffer, COPY, part, &shape, &error)))
    return false;
  for (int i = 0; i < SIZE; i++) {
    bool inside = i % 10 < 3 && i % 50 < 40;
    assert(whole[i] == (inside ? source[i] : BYTE) && part[i] == (inside ? source[i] : 0));
  }
  return true;
}

// The images are freed at once, since a driver may keep no pointer to them.
static bool load(const char *entry, char **names, size_t count) {
  struct stencil_image images[MAX_IMAGES];
  for (size_t i = 0; i < count; i++)
    images[i] = make_image(names[i]);
  kernel = driver->load(device, images, count, entry, &error);
  for (size_t i = 0; i < count; i++)
    free((void *)images[i].bytes);
  return kernel;
}

int main(int argc, char **argv) {
  const struct driver *drivers[] = {&cuda_driver, &hip_driver, &opencl_driver};
  for (size_t i = 0; i < sizeof drivers / sizeof *drivers; i++)
    if (strcmp(drivers[i]->name, argv[1]) == 0)
      driver = drivers[i];
  set_up_process();
  void *buffer = NULL;
  bool done = step((device = driver->open((int)strtol(argv[2], NULL, 10), &error))) &&
              step(load(argv[3], argv + 4, (size_t)argc - 4)) &&
              step((buffer = driver->allocate(device, ITEMS * sizeof(int64_t), &error))) &&
              compute(buffer) && rearrange(buffer);
  if (buffer)
    driver->release(device, buffer);
  check_process();
  printf("=> %s\n", done ? "correct" : error.text);
}

// Usage: exercise DRIVER INDEX ENTRY IMAGE...
//
// Takes a driver through each of its functions, with the kernel `scale` of kernels.cl, and prints
// "correct" or the first error. The process is checked after every step. If $PART is set it names
// one of the longer exercises, which is done instead.
#include "deferred.h"
#include "harness.h"
#include "rt/report/report.h"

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
  struct driver_rectangle shape = {3, 9, 2, 5, 50, true};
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
    bool inside = i % 5 < 3 && i % 50 < 45;
    assert(whole[i] == (inside ? source[i] : BYTE) && part[i] == (inside ? source[i] : 0));
  }
  return true;
}

// Each launch follows a small upload from one variable, and none is waited for.
static bool launch_many(void *buffer) {
  enum { LAUNCHES = 300 };
  int64_t values[ITEMS] = {0}, words[] = {1, 0}, value;
  void *buffers[] = {buffer, buffer};
  struct driver_launch launch = {{2, 3, 4}, {8, 2, 1}, buffers, 2, words, 2};
  bool done = driver->fill(device, buffer, 0, 0, sizeof values, &error);
  long most_waiting = 0;
  for (int i = 0; done && i < LAUNCHES; i++) {
    words[1] = value = i;
    done = driver->upload(device, buffer, i * sizeof value, &value, sizeof value, &error) &&
           step(driver->launch(device, kernel, &launch, &error));
    most_waiting = deferred_waiting() > most_waiting ? deferred_waiting() : most_waiting;
  }
  if (!done || !step(driver->download(device, buffer, 0, values, sizeof values, &error))) {
    printf("-- after the failure\n");
    assert(!step(driver->download(device, buffer, 0, values, sizeof values, &error)));
    return false;
  }
  for (int i = 0; i < LAUNCHES; i++)
    assert(values[i] == i + (LAUNCHES - i) * (LAUNCHES - 1 + i) / 2);
  printf("at most %ld waiting; %d s of kernels, %d s of uploads\n", most_waiting,
         (int)(reported_nanoseconds[REPORT_KERNEL] / COMMAND_NANOSECONDS),
         (int)(reported_nanoseconds[REPORT_UPLOAD] / COMMAND_NANOSECONDS));
  return true;
}

// Each shape is larger than the staging, or has more chunks than there are tickets.
static bool transfer_much(void) {
  enum { WORDS = 5 << 20, BYTES = WORDS * 8 };
  static const struct driver_rectangle shapes[] = {{BYTES - 8, 1, 1, BYTES, BYTES, true},
                                                   {1000, 20000, 2, 1008, 20160000, true},
                                                   {12000008, 3, 1, 13000000, 39000000, true},
                                                   {8, 100, 200, 800, 160000, true}};
  uint64_t *words = malloc(BYTES);
  void *buffer = driver->allocate(device, BYTES, &error);
  bool done = buffer;
  for (uint64_t k = 0; done && k < sizeof shapes / sizeof *shapes; k++) {
    struct driver_rectangle shape = shapes[k];
    for (uint64_t i = 0; i < WORDS; i++)
      words[i] = i << 8 | k;
    done = step(driver->copy_rectangle(device, buffer, 8, words, &shape, &error));
    memset(words, 0, BYTES);
    shape.to_device = false;
    done = done && step(driver->copy_rectangle(device, buffer, 8, words, &shape, &error));
    for (uint64_t i = 0; done && i < WORDS; i++) {
      size_t in_plane = i * 8 % shape.plane_pitch;
      bool inside = i * 8 < shape.planes * shape.plane_pitch &&
                    in_plane < shape.rows * shape.row_pitch &&
                    in_plane % shape.row_pitch < shape.width;
      assert(words[i] == (inside ? i << 8 | k : 0));
    }
  }
  free(words);
  return done;
}

// Has `count` buffers at once, with work in flight on each, and releases them.
static bool hold(const char *title, int count, size_t size) {
  void *buffers[count];
  printf("-- %s\n", title);
  for (int i = 0; i < count; i++)
    if (!step((buffers[i] = driver->allocate(device, size, &error))) ||
        !driver->fill(device, buffers[i], 0, 0, size, &error))
      return false;
  for (int i = 0; i < count; i++)
    driver->release(device, buffers[i]);
  return step(true);
}

static bool reuse_memory(void) {
  return hold("first", 2, 20 << 20) && hold("again", 2, 20 << 20) && hold("smaller", 2, 19 << 20) &&
         hold("past the bound", 1, 30 << 20) && hold("full", 1, 60 << 20) &&
         hold("many", 40, 1 << 16) && hold("too large", 1, DEVICE_BYTES);
}

static bool run_part(const char *part, void *buffer) {
  if (!part)
    return compute(buffer) && rearrange(buffer);
  return strcmp(part, "launches") == 0    ? launch_many(buffer)
         : strcmp(part, "transfers") == 0 ? transfer_much()
                                          : reuse_memory();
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

static void print_traits(struct driver_traits traits) {
  printf("%d units", traits.units);
  if (traits.double_ratio)
    printf(", doubles at 1/%d", traits.double_ratio);
  printf("%s\n", traits.aborts_on_fault ? ", aborts on a fault" : "");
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
              run_part(getenv("PART"), buffer);
  if (device)
    print_traits(driver->traits(device));
  if (buffer)
    driver->release(device, buffer);
  check_process();
  printf("=> %s\n", done ? "correct" : error.text);
}

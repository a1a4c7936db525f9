// Prints the bytes per second that a copy within a device reads and writes, at best.
//
//   usage: copy DEVICE [mebibytes]
#include "examples/example.h"
#include "rt/driver/driver.h"

enum { ROUNDS = 5, COPIES = 20, PATTERN = 0x5a };

static struct driver_error error;

static void require(bool holds) {
  if (!holds) {
    fprintf(stderr, "%s\n", error.text);
    exit(1);
  }
}

static const struct driver *find_driver(const char *device, int *index) {
  const struct driver *drivers[] = {&cuda_driver, &hip_driver, &opencl_driver};
  size_t length = strcspn(device, ":");
  const char *number = device[length] ? device + length + 1 : "0";
  *index = (int)strtol(number, NULL, 10);
  for (size_t i = 0; *number && !number[strspn(number, "0123456789")] && i < 3; i++)
    if (strlen(drivers[i]->name) == length && strncmp(drivers[i]->name, device, length) == 0)
      return drivers[i];
  fputs("a device is cuda, hip or opencl, with :N for another than the first\n", stderr);
  exit(2);
}

int main(int argc, char **argv) {
  int index;
  const struct driver *driver = find_driver(argc > 1 ? argv[1] : "", &index);
  size_t size = (size_t)argument(argc, argv, 2, 1, 512) << 20;
  void *device = driver->open(index, &error), *buffers[2];
  require(device);
  for (int i = 0; i < 2; i++) {
    buffers[i] = driver->allocate(device, size, &error);
    require(buffers[i] && driver->fill(device, buffers[i], 0, i ? 0 : PATTERN, size, &error));
  }

  double best = 0;
  for (int round = 0; round < ROUNDS; round++) {
    double start = seconds_now();
    for (int i = 0; i < COPIES; i++)
      require(driver->copy(device, buffers[1], 0, buffers[0], 0, size, &error));
    // A download waits for the copies.
    unsigned char last = 0;
    require(driver->download(device, buffers[1], size - 1, &last, 1, &error));
    double rate = 2.0 * (double)size * COPIES / (seconds_now() - start);
    best = rate > best ? rate : best;
    snprintf(error.text, sizeof error.text, "the device did not copy the bytes");
    require(last == PATTERN);
  }
  printf("%.0f\n", best);
  return 0;
}

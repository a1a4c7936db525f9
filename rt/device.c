#include "rt/device.h"

#include "rt/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LIST = 16, MAX_INDEX = 9999 };

static struct device host_devices[] = {{.kind = DEVICE_AUTO, .name = "auto"},
                                       {.kind = DEVICE_SERIAL, .name = "serial"},
                                       {.kind = DEVICE_CPU, .name = "cpu"}};
static const struct driver *const drivers[] = {&cuda_driver, &hip_driver, &opencl_driver};

// Every GPU that was asked for, present or not.
static struct gpu {
  struct gpu *next;
  struct device device;
  int index;
  struct driver_error error;
} *gpus;
static pthread_mutex_t gpus_lock = PTHREAD_MUTEX_INITIALIZER;
static bool forked;

struct choice {
  struct device *host;
  const struct driver *driver;
  int index;
};

static bool is_word(const char *text, size_t length, const char *word) {
  return strlen(word) == length && strncmp(text, word, length) == 0;
}

// name = "auto" | "serial" | "cpu" | driver [":" number]
static bool parse_name(const char *text, size_t length, struct choice *choice) {
  *choice = (struct choice){0};
  for (size_t i = 0; i < sizeof host_devices / sizeof *host_devices; i++)
    if (is_word(text, length, host_devices[i].name))
      choice->host = &host_devices[i];
  const char *colon = memchr(text, ':', length), *end = text + length;
  for (size_t i = 0; i < sizeof drivers / sizeof *drivers; i++)
    if (is_word(text, colon ? (size_t)(colon - text) : length, drivers[i]->name))
      choice->driver = drivers[i];
  for (const char *digit = colon ? colon + 1 : end; digit < end; digit++) {
    if (*digit < '0' || *digit > '9' || choice->index > MAX_INDEX / 10)
      return false;
    choice->index = 10 * choice->index + (*digit - '0');
  }
  return choice->host || (choice->driver && colon != end - 1);
}

// list = name {"," name}
static int parse_list(const char *list, const char *source, struct choice *choices) {
  int count = 0;
  for (const char *text = list;; text++) {
    text += strspn(text, " ");
    size_t length = strcspn(text, ","), trimmed = length;
    while (trimmed && text[trimmed - 1] == ' ')
      trimmed--;
    if (count == MAX_LIST)
      settings_fail("%s names more than %d devices", source, MAX_LIST);
    if (!parse_name(text, trimmed, &choices[count++]))
      settings_fail("%s has the unknown device '%.*s'; use auto, serial, cpu, cuda[:N], hip[:N] or "
                    "opencl[:N]",
                    source, (int)trimmed, text);
    text += length;
    if (!*text)
      return count;
  }
}

static struct gpu *find_gpu(const struct choice *choice) {
  pthread_mutex_lock(&gpus_lock);
  struct gpu *gpu = gpus;
  while (gpu && (gpu->device.driver != choice->driver || gpu->index != choice->index))
    gpu = gpu->next;
  if (!gpu) {
    if (!(gpu = calloc(1, sizeof *gpu)))
      settings_fail("out of memory");
    gpu->index = choice->index;
    gpu->device.kind = DEVICE_GPU;
    gpu->device.driver = choice->driver;
    snprintf(gpu->device.name, sizeof gpu->device.name, "%s:%d", choice->driver->name, gpu->index);
    pthread_mutex_init(&gpu->device.lock, NULL);
    if (!forked)
      gpu->device.handle = choice->driver->open(gpu->index, &gpu->error);
    gpu->next = gpus;
    gpus = gpu;
  }
  pthread_mutex_unlock(&gpus_lock);
  return gpu;
}

struct device *device_choose(const char *list, const char *source) {
  struct choice choices[MAX_LIST];
  int count = parse_list(list, source, choices);
  char why[800];
  size_t used = 0;
  for (int i = 0; i < count; i++) {
    if (choices[i].host)
      return choices[i].host;
    struct gpu *gpu = find_gpu(&choices[i]);
    if (gpu->device.handle || forked)
      return &gpu->device;
    if (used < sizeof why)
      used +=
          (size_t)snprintf(why + used, sizeof why - used, "%s%s", i ? "; " : "", gpu->error.text);
  }
  settings_fail("%s is '%s', but no such device is present: %s", source, list, why);
}

void device_forget(void) {
  forked = true;
  pthread_mutex_init(&gpus_lock, NULL);
  for (struct gpu *gpu = gpus; gpu; gpu = gpu->next)
    gpu->device.handle = NULL;
}

#include "rt/driver/library.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *next_name(const char *name) {
  return name + strlen(name) + 1;
}

static void *open_file(const char *files, struct driver_error *error) {
  // Two versions of one driver cannot share a process, so the program's own choice comes first.
  for (const char *file = files; *file; file = next_name(file)) {
    void *handle = dlopen(file, RTLD_NOW | RTLD_NOLOAD);
    if (handle)
      return handle;
  }
  driver_fail(error, "%s is not installed", files);
  for (const char *file = files; *file; file = next_name(file)) {
    void *handle = dlopen(file, RTLD_NOW);
    if (handle)
      return handle;
    // The loader's message starts with the name that it was given only if it found no such file.
    const char *reason = dlerror();
    if (reason && strncmp(reason, file, strlen(file)) != 0)
      driver_fail(error, "%s cannot be loaded: %s", file, reason);
  }
  return NULL;
}

// The library is never closed, since its constructors may have started threads.
bool library_open(struct library *library, struct driver_error *error) {
  if (library->handle)
    return true;
  void *handle = open_file(library->files, error);
  if (!handle)
    return false;
  char *slot = library->functions;
  for (const char *name = library->names; *name; name = next_name(name)) {
    void *function = dlsym(handle, name);
    if (!function)
      return driver_fail(error, "%s is too old: it lacks %s", library->files, name);
    memcpy(slot, &function, sizeof function);
    slot += sizeof function;
  }
  library->handle = handle;
  return true;
}

bool library_check(int status, const void *slot, const struct library *library,
                   struct driver_error *error) {
  if (status == 0)
    return true;
  const char *name = library->names;
  for (const char *at = library->functions; at != slot; at += sizeof(void *))
    name = next_name(name);
  return driver_call_failed(error, name, status, library->explain(status));
}

bool driver_prepare_launch(const struct driver_launch *launch,
                           void *arguments[DRIVER_MAX_ARGUMENTS], struct driver_error *error) {
  size_t count = launch->buffer_count + launch->word_count;
  if (count > DRIVER_MAX_ARGUMENTS)
    return driver_fail(error, "the kernel has %zu arguments, and the limit is %d", count,
                       DRIVER_MAX_ARGUMENTS);
  for (int axis = 0; axis < 3; axis++) {
    // HIP counts the work items along an axis in 32 bits.
    uint64_t items = (uint64_t)launch->groups[axis] * launch->group_size[axis];
    if (items == 0 || items > UINT32_MAX || launch->groups[axis] > DRIVER_MAX_GROUPS)
      return driver_fail(error, "%u groups of %u along an axis cannot be launched",
                         launch->groups[axis], launch->group_size[axis]);
  }
  for (size_t i = 0; i < launch->buffer_count; i++)
    *arguments++ = (void *)&launch->buffers[i];
  for (size_t i = 0; i < launch->word_count; i++)
    *arguments++ = (void *)&launch->words[i];
  return true;
}

bool driver_fail(struct driver_error *error, const char *format, ...) {
  va_list values;
  va_start(values, format);
  vsnprintf(error->text, sizeof error->text, format, values);
  va_end(values);
  return false;
}

bool driver_call_failed(struct driver_error *error, const char *call, int status,
                        const char *meaning) {
  int length = (int)strcspn(call, "_"); // CUDA's documents leave out the "_v2"
  return meaning ? driver_fail(error, "%.*s failed: %s", length, call, meaning)
                 : driver_fail(error, "%.*s failed: error %d", length, call, status);
}

void driver_quote_log(struct driver_error *error, const char *log) {
  const char *line = strcasestr(log, "error");
  if (!line)
    line = log;
  while (line > log && line[-1] != '\n')
    line--;
  line += strspn(line, " \t\r\n");
  size_t used = strlen(error->text);
  if (*line)
    snprintf(error->text + used, sizeof error->text - used, ": %.*s", (int)strcspn(line, "\r\n"),
             line);
}

bool driver_check_index(int index, int count, const char *what, struct driver_error *error) {
  error->device_count = index >= count ? count : 0;
  if (count == 0)
    return driver_fail(error, "there is no %s", what);
  return (index >= 0 && index < count) ||
         driver_fail(error, "there is no %s %d: the last is %d", what, index, count - 1);
}

bool driver_fail_for_memory(struct driver_error *error) {
  error->host_is_full = true;
  return driver_fail(error, "the host is out of memory");
}

void *driver_calloc(size_t size, struct driver_error *error) {
  void *memory = calloc(1, size);
  if (!memory)
    driver_fail_for_memory(error);
  return memory;
}

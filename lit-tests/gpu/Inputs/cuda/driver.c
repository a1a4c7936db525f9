// The calls of the CUDA driver that the runtime makes, for one device of compute capability 9.0.
// Commands run only once something waits for them, so a missing wait gives wrong values.
//
// If $STAND_IN_COUNTS names a file, a line of JSON for each kernel is added to it at exit: its
// launches, the bytes of global and of shared memory that it moved, and how many warps ran each
// line of its PTX.
#include "ptx.h"
#include "rt/base/arch.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define API __attribute__((visibility("default"))) int
#define REQUIRE(condition) ((condition) ? (void)0 : fault("%s needs %s", __func__, #condition))
// Holds the lock until the function returns.
#define ENTER                                                                                      \
  REQUIRE(context_depth > 0);                                                                      \
  __attribute__((cleanup(unlock), unused)) int held = pthread_mutex_lock(&lock)

enum { SUCCESS, OUT_OF_MEMORY = 2, NOT_FOUND = 500 };
enum { FAULT_STATUS = 86, MOST_PINNED = 64, MOST_WAITING = 1024 };
static const size_t DEVICE_BYTES = (size_t)3 << 29; // so the bundle skips its largest program

struct side { // of a CUDA_MEMCPY2D
  size_t x, y;
  int memory_type;
  void *host;
  uint64_t device;
  void *array;
  size_t pitch;
};
enum { ON_HOST = 1, ON_DEVICE };

struct rectangle {
  struct side from, to;
  size_t width, height;
};

struct command {
  struct rectangle copy; // a fill has no source
  unsigned char byte;
  struct kernel *kernel;
  unsigned groups[3], size[3];
  uint64_t *parameters;
};

struct module {
  struct kernel *kernel;
  struct module *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static __thread int context_depth;
static struct command waiting[MOST_WAITING];
static int64_t submitted, finished;
static struct module *modules;
static struct {
  char *start;
  size_t size;
} pinned[MOST_PINNED];

void fault(const char *format, ...) {
  char text[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  dprintf(STDERR_FILENO, "CUDA stand-in: %s\n", text);
  _exit(FAULT_STATUS);
}

void *zeroed(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  if (!memory)
    fault("the host is out of memory");
  return memory;
}

static void unlock(int *held) {
  (void)held;
  pthread_mutex_unlock(&lock);
}

static unsigned char *bytes_of(const struct side *side, const struct rectangle *copy) {
  size_t size = (copy->height - 1) * side->pitch + copy->width;
  REQUIRE(!side->x && !side->y && (copy->height == 1 || side->pitch >= copy->width));
  if (side->memory_type == ON_DEVICE && memory_at(side->device, size))
    return memory_at(side->device, size);
  for (int i = 0; side->memory_type == ON_HOST && i < MOST_PINNED; i++)
    if (size <= pinned[i].size &&
        (uintptr_t)side->host - (uintptr_t)pinned[i].start <= pinned[i].size - size)
      return side->host;
  fault("a transfer of %zu bytes leaves its %s", size,
        side->memory_type == ON_HOST ? "pinned memory" : "buffer");
}

static void run_command(const struct command *command) {
  const struct rectangle *copy = &command->copy;
  if (command->kernel) {
    run_kernel(command->kernel, command->groups, command->size, command->parameters);
    free(command->parameters);
  } else if (!copy->from.memory_type) {
    memset(bytes_of(&copy->to, copy), command->byte, copy->width);
  } else {
    unsigned char *to = bytes_of(&copy->to, copy), *from = bytes_of(&copy->from, copy);
    REQUIRE(to + copy->width <= from || from + copy->width <= to);
    for (size_t row = 0; row < copy->height; row++)
      memcpy(to + row * copy->to.pitch, from + row * copy->from.pitch, copy->width);
  }
}

// A card has no part in the host's floating-point state.
static int run_until(int64_t count) {
  struct float_modes modes = float_modes_reset();
  int error = errno;
  while (finished < count)
    run_command(&waiting[finished++ % MOST_WAITING]);
  float_modes_restore(modes);
  errno = error;
  return SUCCESS;
}

static int submit(struct command command) {
  ENTER;
  run_until(submitted + 1 - MOST_WAITING);
  waiting[submitted++ % MOST_WAITING] = command;
  return SUCCESS;
}

static void write_counts(const struct kernel *kernel) {
  const char *name = getenv("STAND_IN_COUNTS");
  FILE *file = name && kernel->launches ? fopen(name, "a") : NULL;
  if (!file)
    return;
  fprintf(file,
          "{\"name\": \"%s\", \"launches\": %ld, \"global\": %ld, \"shared\": %ld, \"warps\": [",
          kernel->name, kernel->launches, kernel->global_bytes, kernel->shared_bytes);
  for (int i = 0; i < kernel->length; i++)
    fprintf(file, "%s[%d, %ld]", i ? ", " : "", kernel->code[i].line, kernel->code[i].warps);
  fputs("]}\n", file);
  fclose(file);
}

__attribute__((destructor)) static void write_all_counts(void) {
  for (const struct module *module = modules; module; module = module->next)
    write_counts(module->kernel);
}

API cuInit(unsigned flags) {
  REQUIRE(flags == 0);
  return SUCCESS;
}

API cuGetErrorString(int status, const char **text) {
  *text = status == OUT_OF_MEMORY ? "out of memory" : "named symbol not found";
  return SUCCESS;
}

API cuDeviceGetCount(int *count) {
  *count = 1;
  return SUCCESS;
}

API cuDeviceGet(int *device, int ordinal) {
  REQUIRE(ordinal == 0);
  *device = 0;
  return SUCCESS;
}

// $STAND_IN_UNITS replaces an H100's count of multiprocessors, so that a small grid fills the card.
API cuDeviceGetAttribute(int *value, int attribute, int device) {
  enum { UNITS = 16, MAJOR = 75, MINOR = 76, DOUBLE_RATIO = 87 };
  const char *units = getenv("STAND_IN_UNITS");
  *value = attribute == UNITS          ? units ? (int)strtol(units, NULL, 10) : 132
           : attribute == MAJOR        ? 9
           : attribute == MINOR        ? 0
           : attribute == DOUBLE_RATIO ? 2
                                       : -1;
  REQUIRE(device == 0 && *value >= 0);
  return SUCCESS;
}

API cuDeviceTotalMem_v2(size_t *bytes, int device) {
  REQUIRE(device == 0);
  *bytes = DEVICE_BYTES;
  return SUCCESS;
}

API cuDevicePrimaryCtxRetain(void **context, int device) {
  REQUIRE(device == 0);
  *context = &lock;
  return SUCCESS;
}

API cuDevicePrimaryCtxRelease_v2(int device) {
  REQUIRE(device == 0);
  return SUCCESS;
}

API cuCtxPushCurrent_v2(void *context) {
  REQUIRE(context == &lock);
  context_depth++;
  return SUCCESS;
}

API cuCtxPopCurrent_v2(void **context) {
  REQUIRE(context_depth > 0);
  context_depth--;
  *context = &lock;
  return SUCCESS;
}

// All streams are one.
API cuStreamCreate(void **stream, unsigned flags) {
  ENTER;
  REQUIRE(flags <= 1);
  *stream = waiting;
  return SUCCESS;
}

API cuStreamSynchronize(void *stream) {
  ENTER;
  REQUIRE(stream == waiting);
  return run_until(submitted);
}

API cuStreamDestroy_v2(void *stream) {
  return cuStreamSynchronize(stream);
}

// An event is the number of commands before it.
API cuEventCreate(int64_t **event, unsigned flags) {
  (void)flags;
  *event = zeroed(1, sizeof **event);
  return SUCCESS;
}

API cuEventDestroy_v2(int64_t *event) {
  free(event);
  return SUCCESS;
}

API cuEventRecord(int64_t *event, void *stream) {
  ENTER;
  REQUIRE(stream == waiting);
  *event = submitted;
  return SUCCESS;
}

API cuEventSynchronize(const int64_t *event) {
  ENTER;
  return run_until(*event);
}

// Each command passes for a microsecond.
API cuEventElapsedTime(float *milliseconds, const int64_t *start, const int64_t *end) {
  ENTER;
  REQUIRE(*start <= *end && *end <= finished);
  *milliseconds = (float)(*end - *start) / 1000;
  return SUCCESS;
}

API cuModuleLoadDataEx(struct module **module, const char *image, unsigned count, int *options,
                       void **values) {
  ENTER;
  REQUIRE(!count || (options && values));
  struct kernel *kernel = parse_kernel(image);
  REQUIRE(kernel->variables[SHARED].bytes <= 48 << 10);
  REQUIRE(kernel->variables[CONSTANT].bytes <= 64 << 10);
  REQUIRE(kernel->variables[LOCAL].bytes <= 512 << 10);
  *module = zeroed(1, sizeof **module);
  **module = (struct module){kernel, modules};
  modules = *module;
  return SUCCESS;
}

API cuModuleGetFunction(struct kernel **kernel, const struct module *module, const char *name) {
  *kernel = module->kernel;
  return strcmp(name, module->kernel->name) == 0 ? SUCCESS : NOT_FOUND;
}

API cuModuleUnload(struct module *module) {
  ENTER;
  run_until(submitted);
  struct module **link = &modules;
  while (*link != module)
    link = &(*link)->next;
  *link = module->next;
  write_counts(module->kernel);
  free_kernel(module->kernel);
  free(module);
  return SUCCESS;
}

API cuMemAlloc_v2(uint64_t *address, size_t size) {
  ENTER;
  REQUIRE(size > 0);
  *address = size <= DEVICE_BYTES ? memory_allocate(size) : 0;
  return *address ? SUCCESS : OUT_OF_MEMORY;
}

API cuMemFree_v2(uint64_t address) {
  ENTER;
  run_until(submitted);
  memory_free(address);
  return SUCCESS;
}

static int find_pinned(const char *start) {
  int i = 0;
  while (i < MOST_PINNED && pinned[i].start != start)
    i++;
  REQUIRE(i < MOST_PINNED);
  return i;
}

API cuMemHostRegister_v2(char *start, size_t size, unsigned flags) {
  ENTER;
  REQUIRE(flags == 0);
  pinned[find_pinned(NULL)] = (typeof(*pinned)){start, size};
  return SUCCESS;
}

API cuMemHostUnregister(char *start) {
  ENTER;
  pinned[find_pinned(start)] = (typeof(*pinned)){0};
  return SUCCESS;
}

API cuMemcpy2DAsync_v2(const struct rectangle *copy, void *stream) {
  REQUIRE(stream == waiting && copy->width && copy->height);
  REQUIRE(copy->from.pitch <= INT32_MAX && copy->to.pitch <= INT32_MAX);
  return submit((struct command){.copy = *copy});
}

static struct side on_host(void *address) {
  return (struct side){.memory_type = ON_HOST, .host = address};
}

static struct side on_device(uint64_t address) {
  return (struct side){.memory_type = ON_DEVICE, .device = address};
}

API cuMemcpyHtoDAsync_v2(uint64_t to, void *from, size_t size, void *stream) {
  return cuMemcpy2DAsync_v2(&(struct rectangle){on_host(from), on_device(to), size, 1}, stream);
}

API cuMemcpyDtoHAsync_v2(void *to, uint64_t from, size_t size, void *stream) {
  return cuMemcpy2DAsync_v2(&(struct rectangle){on_device(from), on_host(to), size, 1}, stream);
}

API cuMemcpyDtoDAsync_v2(uint64_t to, uint64_t from, size_t size, void *stream) {
  return cuMemcpy2DAsync_v2(&(struct rectangle){on_device(from), on_device(to), size, 1}, stream);
}

API cuMemsetD8Async(uint64_t to, unsigned char byte, size_t size, void *stream) {
  REQUIRE(stream == waiting);
  return submit(
      (struct command){.copy = {.to = on_device(to), .width = size, .height = 1}, .byte = byte});
}

API cuLaunchKernel(struct kernel *kernel, unsigned gx, unsigned gy, unsigned gz, unsigned x,
                   unsigned y, unsigned z, unsigned shared, void *stream, void **arguments,
                   void **extra) {
  struct command command = {.kernel = kernel, .groups = {gx, gy, gz}, .size = {x, y, z}};
  REQUIRE(stream == waiting && !shared && !extra);
  REQUIRE(gx && gy && gz && gx <= INT32_MAX && gy <= UINT16_MAX && gz <= UINT16_MAX);
  REQUIRE(x && y && z && z <= 64 && (uint64_t)x * y * z <= MOST_THREADS);
  REQUIRE(!*kernel->group_size || !memcmp(kernel->group_size, command.size, sizeof command.size));
  command.parameters = zeroed((size_t)kernel->parameter_count, sizeof *command.parameters);
  for (int i = 0; i < kernel->parameter_count; i++)
    memcpy(&command.parameters[i], arguments[i], (size_t)kernel->parameter_sizes[i]);
  return submit(command);
}

// Runs SPIR-V kernels through the OpenCL loader.
//
// OpenCL lets a device flush subnormal floats and divide them inexactly, so a kernel is refused
// where the arithmetic that its image records would not give the host's bits. A command can also
// be accepted and fail later (pocl links a kernel at its first launch). `clFinish` does not report
// that, so each command has its own event.
#include "rt/driver/stream.h"
#include "rt/report/report.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// Every OpenCL object is a pointer. A command ends with the events before it, and its own.
#define EVENTS uint32_t, void *const *, void **
#define RUN void *, void *, uint32_t, size_t, size_t, void *
#define RECTANGLE                                                                                  \
  void *, void *, uint32_t, const size_t *, const size_t *, const size_t *, size_t, size_t,        \
      size_t, size_t, void *
#define OPENCL_FUNCTIONS(F)                                                                        \
  F(int, clGetPlatformIDs, uint32_t, void **, uint32_t *)                                          \
  F(int, clGetDeviceIDs, void *, uint64_t, uint32_t, void **, uint32_t *)                          \
  F(int, clGetDeviceInfo, void *, uint32_t, size_t, void *, size_t *)                              \
  F(void *, clGetExtensionFunctionAddressForPlatform, void *, const char *)                        \
  F(void *, clCreateContext, const intptr_t *, uint32_t, void *const *, void *, void *, int *)     \
  F(int, clReleaseContext, void *)                                                                 \
  F(void *, clCreateCommandQueue, void *, void *, uint64_t, int *)                                 \
  F(int, clReleaseCommandQueue, void *)                                                            \
  F(int, clBuildProgram, void *, uint32_t, void *const *, const char *, void *, void *)            \
  F(int, clGetProgramBuildInfo, void *, void *, uint32_t, size_t, void *, size_t *)                \
  F(int, clReleaseProgram, void *)                                                                 \
  F(void *, clCreateKernel, void *, const char *, int *)                                           \
  F(int, clGetKernelWorkGroupInfo, void *, void *, uint32_t, size_t, void *, size_t *)             \
  F(int, clSetKernelArg, void *, uint32_t, size_t, const void *)                                   \
  F(int, clReleaseKernel, void *)                                                                  \
  F(void *, clCreateBuffer, void *, uint64_t, size_t, void *, int *)                               \
  F(int, clReleaseMemObject, void *)                                                               \
  F(int, clEnqueueWriteBuffer, RUN, EVENTS)                                                        \
  F(int, clEnqueueReadBuffer, RUN, EVENTS)                                                         \
  F(int, clEnqueueWriteBufferRect, RECTANGLE, EVENTS)                                              \
  F(int, clEnqueueReadBufferRect, RECTANGLE, EVENTS)                                               \
  F(int, clEnqueueCopyBuffer, void *, void *, void *, size_t, size_t, size_t, EVENTS)              \
  F(int, clEnqueueFillBuffer, void *, void *, const void *, size_t, size_t, size_t, EVENTS)        \
  F(int, clEnqueueNDRangeKernel, void *, void *, uint32_t, const size_t *, const size_t *,         \
    const size_t *, EVENTS)                                                                        \
  F(void *, clEnqueueMapBuffer, void *, void *, uint32_t, uint64_t, size_t, size_t, EVENTS, int *) \
  F(int, clEnqueueUnmapMemObject, void *, void *, void *, EVENTS)                                  \
  F(int, clFinish, void *)                                                                         \
  F(int, clFlush, void *)                                                                          \
  F(int, clGetEventProfilingInfo, void *, uint32_t, size_t, void *, size_t *)                      \
  F(int, clWaitForEvents, uint32_t, void *const *)                                                 \
  F(int, clReleaseEvent, void *)

static struct {
  OPENCL_FUNCTIONS(LIBRARY_POINTER)
} opencl;

#define CL_DEVICE_TYPE_ALL 0xffffffff
enum {
  SPIRV_MAGIC = 0x07230203,
  SPIRV_HEADER_WORDS = 5,
  CL_MEM_OBJECT_ALLOCATION_FAILURE = -4,
  CL_OUT_OF_RESOURCES = -5,
  CL_OUT_OF_HOST_MEMORY = -6,
  CL_BUILD_PROGRAM_FAILURE = -11,
  CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST = -14,
  CL_INVALID_KERNEL_NAME = -46,
  CL_INVALID_BUFFER_SIZE = -61,
  CL_MEM_READ_WRITE = 1,
  CL_MEM_ALLOC_HOST_PTR = 16,
  CL_MAP_READ = 1,
  CL_MAP_WRITE = 2,
  CL_QUEUE_PROFILING_ENABLE = 2,
  CL_DEVICE_TYPE_GPU = 4,
  CL_FP_DENORM = 1,
  CL_FP_INF_NAN = 2,
  CL_FP_ROUND_TO_NEAREST = 4,
  CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 128,
  CL_DEVICE_TYPE = 0x1000,
  CL_DEVICE_ADDRESS_BITS = 0x100d,
  CL_DEVICE_SINGLE_FP_CONFIG = 0x101b,
  CL_DEVICE_GLOBAL_MEM_SIZE = 0x101f,
  CL_DEVICE_LOCAL_MEM_SIZE = 0x1023,
  CL_DEVICE_VERSION = 0x102f,
  CL_DEVICE_DOUBLE_FP_CONFIG = 0x1032,
  CL_DEVICE_HALF_FP_CONFIG = 0x1033,
  CL_DEVICE_HOST_UNIFIED_MEMORY = 0x1035,
  CL_DEVICE_IL_VERSION = 0x105b,
  CL_CONTEXT_PLATFORM = 0x1084,
  CL_PROGRAM_BUILD_LOG = 0x1183,
  CL_KERNEL_WORK_GROUP_SIZE = 0x11b0,
  CL_KERNEL_COMPILE_WORK_GROUP_SIZE = 0x11b1,
  CL_KERNEL_LOCAL_MEM_SIZE = 0x11b2,
  CL_PROFILING_COMMAND_START = 0x1282,
  CL_PROFILING_COMMAND_END = 0x1283,
};

typedef void *create_program_function(void *context, const void *spirv, size_t size, int *status);

struct opencl_device {
  struct stream common;
  void *platform, *id, *context, *queue;
  void *staging; // a buffer that stays mapped
  create_program_function *create_program;
};

static const char *explain(int status) {
  switch (status) {
  case CL_MEM_OBJECT_ALLOCATION_FAILURE:
  case CL_OUT_OF_HOST_MEMORY:
  case CL_INVALID_BUFFER_SIZE:
    return "out of memory";
  case CL_OUT_OF_RESOURCES:
    return "out of resources";
  case CL_BUILD_PROGRAM_FAILURE:
    return "the kernel does not compile";
  case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
    return "the device could not run the command (pocl needs ld on PATH)";
  case CL_INVALID_KERNEL_NAME:
    return "no such kernel";
  default:
    return NULL;
  }
}

static struct library library = {
    .files = "libOpenCL.so.1\0libOpenCL.so\0",
    .names = OPENCL_FUNCTIONS(LIBRARY_NAME),
    .functions = &opencl,
    .explain = explain,
};

#define CALL(error, name, ...) LIBRARY_CALL(&library, error, opencl.name, __VA_ARGS__)
// The same for a function that returns an object, and stores the caller's `status`.
#define CREATE(object, error, name, ...)                                                           \
  ((object) = opencl.name(__VA_ARGS__, &status),                                                   \
   library_check(status, (void *)&opencl.name, &library, error))

// An integer property of any width, or 0 if the device does not have it.
static uint64_t device_number(const struct opencl_device *device, uint32_t property) {
  uint64_t value = 0;
  return opencl.clGetDeviceInfo(device->id, property, sizeof value, &value, NULL) == 0 ? value : 0;
}

// Whether a property names a version, as `prefix` and "major.minor", that is `least` or later.
static bool has_version(const struct opencl_device *device, uint32_t property, const char *prefix,
                        const char *least) {
  char text[1024];
  if (opencl.clGetDeviceInfo(device->id, property, sizeof text, text, NULL) != 0)
    return false;
  for (const char *at = text; (at = strstr(at, prefix));) {
    at += strlen(prefix);
    if (*at <= '9' && strncmp(at, least, strlen(least)) >= 0)
      return true;
  }
  return false;
}

// The device's way to take our SPIR-V, or null. Before OpenCL 2.1 it is cl_khr_il_program's, and
// a loader of that age lacks the core function too.
static create_program_function *find_create_program(const struct opencl_device *device) {
  if (device_number(device, CL_DEVICE_ADDRESS_BITS) != 64 ||
      !has_version(device, CL_DEVICE_IL_VERSION, "SPIR-V_", "1.2"))
    return NULL;
  void *function = NULL;
  if (has_version(device, CL_DEVICE_VERSION, "OpenCL ", "2.1"))
    function = dlsym(library.handle, "clCreateProgramWithIL");
  if (!function)
    function = opencl.clGetExtensionFunctionAddressForPlatform(device->platform,
                                                               "clCreateProgramWithILKHR");
  return (create_program_function *)function;
}

// A platform that cannot list its devices, like a loader without platforms, counts as empty.
static bool find_device(struct opencl_device *device, int index, struct driver_error *error) {
  enum { MAX_IDS = 64 };
  void *platforms[MAX_IDS], *ids[MAX_IDS];
  uint32_t platform_count, id_count;
  int count = 0;
  if (opencl.clGetPlatformIDs(MAX_IDS, platforms, &platform_count) != 0)
    platform_count = 0;
  for (uint32_t p = 0; p < platform_count && p < MAX_IDS; p++) {
    device->platform = platforms[p];
    if (opencl.clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_IDS, ids, &id_count) != 0)
      continue;
    for (uint32_t i = 0; i < id_count && i < MAX_IDS; i++) {
      device->id = ids[i];
      device->create_program = find_create_program(device);
      if (device->create_program && count++ == index)
        return true;
    }
  }
  return driver_check_index(index, count, "OpenCL SPIR-V device", error);
}

static bool check_type(const struct opencl_device *device, uint32_t property, const char *type,
                       struct driver_error *error) {
  uint64_t has = device_number(device, property);
  if (!(has & CL_FP_INF_NAN) || !(has & CL_FP_ROUND_TO_NEAREST))
    return driver_fail(error, "the device has no IEEE arithmetic on %s", type);
  return has & CL_FP_DENORM || driver_fail(error, "the device flushes subnormal %s values", type);
}

static bool divides_exactly(const struct opencl_device *device) {
  return device_number(device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
}

static bool check_arithmetic(const struct opencl_device *device, int64_t uses,
                             struct driver_error *error) {
  return (!(uses & STENCIL_USES_HALVES) ||
          check_type(device, CL_DEVICE_HALF_FP_CONFIG, "_Float16", error)) &&
         (!(uses & STENCIL_USES_FLOATS) ||
          check_type(device, CL_DEVICE_SINGLE_FP_CONFIG, "float", error)) &&
         (!(uses & STENCIL_USES_DOUBLES) ||
          check_type(device, CL_DEVICE_DOUBLE_FP_CONFIG, "double", error)) &&
         (!(uses & STENCIL_USES_FLOAT_DIVISION) || divides_exactly(device) ||
          driver_fail(error, "the device does not round float division and sqrt correctly"));
}

// A vendor's compiler may abort on a module that is cut short. Each instruction states its length.
static bool check_whole(const uint32_t *words, size_t count, struct driver_error *error) {
  size_t at = SPIRV_HEADER_WORDS;
  while (at < count && words[at] >> 16)
    at += words[at] >> 16;
  return (at == count && at > SPIRV_HEADER_WORDS && *words == SPIRV_MAGIC) ||
         driver_fail(error, "the SPIR-V image is damaged");
}

static bool check_group_size(const struct opencl_device *device, void *kernel, const size_t size[3],
                             struct driver_error *error) {
  size_t items = size[0] * size[1] * size[2], limit;
  return CALL(error, clGetKernelWorkGroupInfo, kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
              sizeof limit, &limit, NULL) &&
         (items <= limit ||
          driver_fail(error, "the kernel needs groups of %zu, and the device allows %zu", items,
                      limit));
}

// The group size is zero here unless the kernel declares one.
static bool check_resources(const struct opencl_device *device, void *kernel,
                            struct driver_error *error) {
  size_t group_size[3], local, limit = device_number(device, CL_DEVICE_LOCAL_MEM_SIZE);
  return CALL(error, clGetKernelWorkGroupInfo, kernel, device->id,
              CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group_size, group_size, NULL) &&
         check_group_size(device, kernel, group_size, error) &&
         CALL(error, clGetKernelWorkGroupInfo, kernel, device->id, CL_KERNEL_LOCAL_MEM_SIZE,
              sizeof local, &local, NULL) &&
         (local <= limit ||
          driver_fail(error, "the kernel needs %zu bytes of local memory, and the device has %zu",
                      local, limit));
}

static bool build_program(const struct opencl_device *device, void *program,
                          struct driver_error *error) {
  const char *options = divides_exactly(device) ? "-cl-fp32-correctly-rounded-divide-sqrt" : "";
  if (CALL(error, clBuildProgram, program, 1, &device->id, options, NULL, NULL))
    return true;
  size_t size = 0;
  opencl.clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *log = calloc(size + 1, 1);
  if (log &&
      opencl.clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL) == 0)
    driver_quote_log(error, log);
  free(log);
  return false;
}

static bool build_kernel(const struct opencl_device *device, void **kernel, const void *spirv,
                         size_t size, const char *entry, struct driver_error *error) {
  int status;
  void *program = device->create_program(device->context, spirv, size, &status);
  if (status != 0)
    return driver_call_failed(error, "clCreateProgramWithIL", status, explain(status));
  bool done = build_program(device, program, error) &&
              CREATE(*kernel, error, clCreateKernel, program, entry);
  if (done && !(done = check_resources(device, *kernel, error)))
    opencl.clReleaseKernel(*kernel);
  opencl.clReleaseProgram(program); // the kernel keeps it alive
  return done;
}

static bool load(void *device, struct stream_kernel *kernel, const struct stencil_image *images,
                 size_t image_count, const char *entry, struct driver_error *error) {
  for (const struct stencil_image *image = images; image_count--; image++)
    if (image->kind == STENCIL_SPIRV)
      return check_whole((const uint32_t *)image->bytes, (size_t)image->size / sizeof(uint32_t),
                         error) &&
             check_arithmetic(device, image->arithmetic, error) &&
             build_kernel(device, &kernel->function, image->bytes, (size_t)image->size, entry,
                          error);
  return driver_fail(error, "the nest has no SPIR-V image");
}

static void unload(void *device, struct stream_kernel *kernel) {
  (void)device;
  opencl.clReleaseKernel(kernel->function);
}

static void *allocate(void *device, size_t size, struct driver_error *error) {
  int status;
  void *context = ((struct opencl_device *)device)->context, *buffer;
  return CREATE(buffer, error, clCreateBuffer, context, CL_MEM_READ_WRITE, size, NULL) ? buffer
                                                                                       : NULL;
}

static void release(void *device, void *buffer) {
  (void)device;
  opencl.clReleaseMemObject(buffer);
}

// OpenCL has no call for this, but the vendors pin a buffer that is allocated on the host.
static void *pin(void *opaque, void *pages, size_t size) {
  struct opencl_device *device = opaque;
  int status;
  void *buffer = opencl.clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                       size, NULL, &status);
  if (status != 0)
    return pages;
  void *mapped = opencl.clEnqueueMapBuffer(device->queue, buffer, true, CL_MAP_READ | CL_MAP_WRITE,
                                           0, size, 0, NULL, NULL, &status);
  if (status != 0) {
    release(device, buffer);
    return pages;
  }
  device->staging = buffer;
  return mapped;
}

static void unpin(void *opaque, void *mapped) {
  struct opencl_device *device = opaque;
  if (!device->staging)
    return;
  opencl.clEnqueueUnmapMemObject(device->queue, device->staging, mapped, 0, NULL, NULL);
  opencl.clFinish(device->queue);
  release(device, device->staging);
}

static bool enqueue_kernel(const struct opencl_device *device, const struct command *command,
                           void **event, struct driver_error *error) {
  const struct driver_launch *launch = command->launch;
  size_t global[3], local[3];
  for (int axis = 0; axis < 3; axis++) {
    local[axis] = launch->group_size[axis];
    global[axis] = local[axis] * launch->groups[axis];
  }
  bool done = check_group_size(device, command->kernel, local, error);
  for (uint32_t i = 0; done && i < launch->buffer_count + launch->word_count; i++)
    done = CALL(error, clSetKernelArg, command->kernel, i, sizeof(int64_t), command->arguments[i]);
  return done && CALL(error, clEnqueueNDRangeKernel, device->queue, command->kernel, 3, NULL,
                      global, local, 0, NULL, event);
}

static bool enqueue(const struct opencl_device *device, const struct command *command, void **event,
                    struct driver_error *error) {
  void *queue = device->queue, *memory = command->memory;
  size_t offset = command->offset, width = command->width;
  bool up = command->kind == COMMAND_UPLOAD;
  if (command->kind == COMMAND_LAUNCH)
    return enqueue_kernel(device, command, event, error);
  if (command->kind == COMMAND_COPY)
    return CALL(error, clEnqueueCopyBuffer, queue, command->source, memory, command->source_offset,
                offset, width, 0, NULL, event);
  if (command->kind == COMMAND_FILL)
    return CALL(error, clEnqueueFillBuffer, queue, memory, &command->byte, 1, offset, width, 0,
                NULL, event);
  if (command->rows <= 1)
    return LIBRARY_CALL(&library, error,
                        *(up ? &opencl.clEnqueueWriteBuffer : &opencl.clEnqueueReadBuffer), queue,
                        memory, false, offset, width, command->staged, 0, NULL, event);
  const size_t there[3] = {offset}, here[3] = {0}, region[3] = {width, command->rows, 1};
  return LIBRARY_CALL(&library, error,
                      *(up ? &opencl.clEnqueueWriteBufferRect : &opencl.clEnqueueReadBufferRect),
                      queue, memory, false, there, here, region, command->pitch, 0, width, 0,
                      command->staged, 0, NULL, event);
}

// Without the flush a device need not start before the wait, which flushes too.
static bool submit(void *opaque, struct ticket *ticket, struct driver_error *error) {
  struct opencl_device *device = opaque;
  if (!enqueue(device, &ticket->command, &ticket->end, error))
    return false;
  opencl.clFlush(device->queue);
  return true;
}

static bool await(void *device, const struct ticket *ticket, struct driver_error *error) {
  (void)device;
  return CALL(error, clWaitForEvents, 1, &ticket->end);
}

// A command's failure need not reach those after it, so each is asked.
static bool retire(void *device, struct ticket *ticket, struct driver_error *error) {
  bool done = await(device, ticket, error);
  uint64_t start, end;
  if (done && ticket->timed &&
      opencl.clGetEventProfilingInfo(ticket->end, CL_PROFILING_COMMAND_START, sizeof start, &start,
                                     NULL) == 0 &&
      opencl.clGetEventProfilingInfo(ticket->end, CL_PROFILING_COMMAND_END, sizeof end, &end,
                                     NULL) == 0)
    ticket->nanoseconds = (int64_t)(end - start);
  opencl.clReleaseEvent(ticket->end);
  return done;
}

static void detach(void *opaque) {
  struct opencl_device *device = opaque;
  if (device->queue)
    opencl.clReleaseCommandQueue(device->queue);
  if (device->context)
    opencl.clReleaseContext(device->context);
}

// Runs `kernel void probe(global uint *p) { *p = 1; }`. This turns away a device that computes
// nothing, and makes the vendor's compiler start its threads while signals are blocked.
static bool probe(struct opencl_device *device, struct driver_error *error) {
  // clang-format off
  static const uint32_t spirv[] = {
      SPIRV_MAGIC, 0x10200, 0, 9, 0,     // version 1.2, ids below 9
      0x20011, 4,                        //      OpCapability Addresses
      0x20011, 6,                        //      OpCapability Kernel
      0x3000e, 2, 2,                     //      OpMemoryModel Physical64 OpenCL
      0x5000f, 6, 1, 0x626f7270, 0x65,   //      OpEntryPoint Kernel %1 "probe"
      0x20013, 2,                        // %2 = OpTypeVoid
      0x40015, 3, 32, 0,                 // %3 = OpTypeInt 32 0
      0x40020, 4, 5, 3,                  // %4 = OpTypePointer CrossWorkgroup %3
      0x40021, 5, 2, 4,                  // %5 = OpTypeFunction %2 %4
      0x4002b, 3, 6, 1,                  // %6 = OpConstant %3 1
      0x50036, 2, 1, 0, 5,               // %1 = OpFunction %2 None %5
      0x30037, 4, 7,                     // %7 = OpFunctionParameter %4
      0x200f8, 8,                        // %8 = OpLabel
      0x3003e, 7, 6,                     //      OpStore %7 %6
      0x100fd,                           //      OpReturn
      0x10038,                           //      OpFunctionEnd
  };
  // clang-format on
  static uint32_t value; // a read that failed may yet happen
  void *kernel = NULL;
  if (!build_kernel(device, &kernel, spirv, sizeof spirv, "probe", error))
    return false;
  void *buffer = allocate(device, sizeof value, error), *argument = &buffer;
  static const struct driver_launch grid = {
      .groups = {1, 1, 1}, .group_size = {1, 1, 1}, .buffer_count = 1};
  static const enum command_kind steps[] = {COMMAND_UPLOAD, COMMAND_LAUNCH, COMMAND_DOWNLOAD};
  struct ticket ticket = {.command = {.memory = buffer,
                                      .width = sizeof value,
                                      .staged = (char *)&value,
                                      .kernel = kernel,
                                      .launch = &grid,
                                      .arguments = &argument}};
  value = 0;
  bool works = buffer;
  for (size_t i = 0; works && i < sizeof steps / sizeof *steps; i++) {
    ticket.command.kind = steps[i];
    works = submit(device, &ticket, error) && retire(device, &ticket, error);
  }
  if (buffer)
    release(device, buffer);
  opencl.clReleaseKernel(kernel);
  return works &&
         (value == 1 || driver_fail(error, "the device ran a kernel and computed nothing"));
}

static bool create_queue(struct opencl_device *device, struct driver_error *error) {
  intptr_t properties[] = {CL_CONTEXT_PLATFORM, (intptr_t)device->platform, 0};
  int status;
  return CREATE(device->context, error, clCreateContext, properties, 1, &device->id, NULL, NULL) &&
         CREATE(device->queue, error, clCreateCommandQueue, device->context, device->id,
                report_clock() ? CL_QUEUE_PROFILING_ENABLE : 0);
}

static bool open_device(void *opaque, int index, struct driver_error *error) {
  struct opencl_device *device = opaque;
  if (!find_device(device, index, error) || !create_queue(device, error) || !probe(device, error))
    return false;
  // Compute units differ in size by vendor, and OpenCL tells nothing of bandwidth. So any GPU with
  // memory of its own counts as a modest one.
  enum { MODEST_UNITS = 32 };
  bool is_discrete = device_number(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU &&
                     !device_number(device, CL_DEVICE_HOST_UNIFIED_MEMORY);
  device->common.traits.units = is_discrete ? MODEST_UNITS : 0;
  device->common.memory_bytes = device_number(device, CL_DEVICE_GLOBAL_MEM_SIZE);
  return true;
}

static void *opencl_open(int index, struct driver_error *error) {
  static const struct stream_calls calls = {unload, allocate, release, pin, unpin,
                                            submit, await,    retire,  NULL};
  static const struct vendor vendor = {
      &library, sizeof(struct opencl_device), &calls, open_device, load, .detach = detach};
  return stream_open(&vendor, index, error);
}

const struct driver opencl_driver = {
    .name = "opencl",
    .kind = STENCIL_SPIRV,
    .signs = "/dev/dri\0",
    .open = opencl_open,
    STREAM_FUNCTIONS,
};

// Runs SPIR-V kernels through the OpenCL loader.
//
// OpenCL lets a device flush subnormal floats and divide them inexactly, so a kernel is scanned for
// the arithmetic it does and refused where that would not give the host's bits. A command can also
// be accepted and fail later (pocl links a kernel at its first launch). `clFinish` does not report
// that, so each command is awaited through its own event.
#include "rt/library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// Every OpenCL object is a pointer.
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
  F(int, clEnqueueWriteBuffer, void *, void *, uint32_t, size_t, size_t, const void *, uint32_t,   \
    void *const *, void **)                                                                        \
  F(int, clEnqueueReadBuffer, void *, void *, uint32_t, size_t, size_t, void *, uint32_t,          \
    void *const *, void **)                                                                        \
  F(int, clEnqueueWriteBufferRect, void *, void *, uint32_t, const size_t *, const size_t *,       \
    const size_t *, size_t, size_t, size_t, size_t, const void *, uint32_t, void *const *,         \
    void **)                                                                                       \
  F(int, clEnqueueReadBufferRect, void *, void *, uint32_t, const size_t *, const size_t *,        \
    const size_t *, size_t, size_t, size_t, size_t, void *, uint32_t, void *const *, void **)      \
  F(int, clEnqueueCopyBuffer, void *, void *, void *, size_t, size_t, size_t, uint32_t,            \
    void *const *, void **)                                                                        \
  F(int, clEnqueueFillBuffer, void *, void *, const void *, size_t, size_t, size_t, uint32_t,      \
    void *const *, void **)                                                                        \
  F(int, clEnqueueNDRangeKernel, void *, void *, uint32_t, const size_t *, const size_t *,         \
    const size_t *, uint32_t, void *const *, void **)                                              \
  F(int, clWaitForEvents, uint32_t, void *const *)                                                 \
  F(int, clReleaseEvent, void *)

static struct {
  OPENCL_FUNCTIONS(LIBRARY_POINTER)
} opencl;

static struct library library = {
    .files = "libOpenCL.so.1\0libOpenCL.so\0",
    .names = OPENCL_FUNCTIONS(LIBRARY_NAME),
    .functions = &opencl,
};

#define CL_DEVICE_TYPE_ALL 0xffffffff
enum {
  CL_MEM_OBJECT_ALLOCATION_FAILURE = -4,
  CL_OUT_OF_RESOURCES = -5,
  CL_OUT_OF_HOST_MEMORY = -6,
  CL_BUILD_PROGRAM_FAILURE = -11,
  CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST = -14,
  CL_INVALID_KERNEL_NAME = -46,
  CL_INVALID_BUFFER_SIZE = -61,
  CL_MEM_READ_WRITE = 1,
  CL_FP_DENORM = 1,
  CL_FP_INF_NAN = 2,
  CL_FP_ROUND_TO_NEAREST = 4,
  CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 128,
  CL_DEVICE_ADDRESS_BITS = 0x100d,
  CL_DEVICE_SINGLE_FP_CONFIG = 0x101b,
  CL_DEVICE_LOCAL_MEM_SIZE = 0x1023,
  CL_DEVICE_VERSION = 0x102f,
  CL_DEVICE_DOUBLE_FP_CONFIG = 0x1032,
  CL_DEVICE_HALF_FP_CONFIG = 0x1033,
  CL_DEVICE_IL_VERSION = 0x105b,
  CL_CONTEXT_PLATFORM = 0x1084,
  CL_PROGRAM_BUILD_LOG = 0x1183,
  CL_KERNEL_WORK_GROUP_SIZE = 0x11b0,
  CL_KERNEL_COMPILE_WORK_GROUP_SIZE = 0x11b1,
  CL_KERNEL_LOCAL_MEM_SIZE = 0x11b2,
};

typedef void *create_program_function(void *context, const void *spirv, size_t size, int *status);

struct opencl_device {
  void *platform, *id, *context, *queue;
  create_program_function *create_program;
};

static const char *describe(int status) {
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

static bool check(const char *call, int status, struct driver_error *error) {
  return status == 0 || driver_call_failed(error, call, status, describe(status));
}

#define CALL(error, name, ...) check(#name, opencl.name(__VA_ARGS__), error)

// Waits for a command that was enqueued.
static bool finish(void *event, struct driver_error *error) {
  error->started = true;
  bool done = CALL(error, clWaitForEvents, 1, &event);
  opencl.clReleaseEvent(event);
  return done;
}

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

enum {
  SPIRV_MAGIC = 0x07230203,
  SPIRV_BOUND_WORD = 3,
  SPIRV_HEADER_WORDS = 5,
  OP_EXT_INST = 12,
  OP_CAPABILITY = 17,
  OP_TYPE_FLOAT = 22,
  OP_TYPE_VECTOR = 23,
  OP_F_CONVERT = 115,
  OP_F_NEGATE = 127,
  OP_F_DIV = 136,
  OP_DOT = 148,
  OP_F_ORD_EQUAL = 180,
  OP_F_UNORD_GREATER_THAN_EQUAL = 191,
  CAPABILITY_FLOAT16 = 9,
  CAPABILITY_FLOAT64 = 10,
  OPENCL_STD_SQRT = 61,
  OPENCL_STD_LAST_MATH = 110,
};

struct arithmetic {
  bool halves, floats, doubles, float_division_or_sqrt;
};

// Finds the kinds of arithmetic in a module; merely moving a float is none. `is_float` marks the
// ids of float types and of their values: an instruction with a result starts with its type and
// its id, and no other instruction of three words starts with either kind of id.
static bool scan_spirv(const struct stencil_image *image, struct arithmetic *uses,
                       struct driver_error *error) {
  const uint32_t *words = (const uint32_t *)image->bytes;
  size_t count = (size_t)image->size / sizeof *words, at = SPIRV_HEADER_WORDS;
  if (count <= at || words[0] != SPIRV_MAGIC)
    return driver_fail(error, "the SPIR-V image is damaged");
  size_t bound = words[SPIRV_BOUND_WORD];
  bool *is_float = driver_calloc(bound + 1, error);
  if (!is_float)
    return false;
  for (size_t length; at < count && (length = words[at] >> 16) && length <= count - at;
       at += length) {
    // Missing operands, and literals too large to be ids, read as 0, which is no id.
    uint32_t opcode = words[at] & 0xffff, word[6] = {0}, id[6] = {0};
    for (size_t i = 1; i < 6 && i < length; i++) {
      word[i] = words[at + i];
      id[i] = word[i] < bound ? word[i] : 0;
    }
    if (opcode == OP_CAPABILITY) {
      uses->halves |= word[1] == CAPABILITY_FLOAT16;
      uses->doubles |= word[1] == CAPABILITY_FLOAT64;
    } else if (opcode == OP_TYPE_FLOAT || opcode == OP_TYPE_VECTOR) {
      is_float[id[1]] = opcode == OP_TYPE_FLOAT ? word[2] == 32 : is_float[id[2]];
    } else if (id[2] && is_float[id[1]]) {
      is_float[id[2]] = true;
    }
    if (opcode == OP_EXT_INST && word[4] <= OPENCL_STD_LAST_MATH) {
      uses->floats |= is_float[id[1]] || is_float[id[5]];
      uses->float_division_or_sqrt |= is_float[id[1]] && word[4] == OPENCL_STD_SQRT;
    } else if (opcode == OP_F_CONVERT || (opcode >= OP_F_NEGATE && opcode <= OP_DOT) ||
               (opcode >= OP_F_ORD_EQUAL && opcode <= OP_F_UNORD_GREATER_THAN_EQUAL)) {
      uses->floats |= is_float[id[1]] || is_float[id[3]];
      uses->float_division_or_sqrt |= is_float[id[1]] && opcode == OP_F_DIV;
    }
  }
  free(is_float);
  return at == count || driver_fail(error, "the SPIR-V image is damaged");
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

static bool check_arithmetic(const struct opencl_device *device, const struct stencil_image *image,
                             struct driver_error *error) {
  struct arithmetic uses = {0};
  return scan_spirv(image, &uses, error) &&
         (!uses.halves || check_type(device, CL_DEVICE_HALF_FP_CONFIG, "_Float16", error)) &&
         (!uses.floats || check_type(device, CL_DEVICE_SINGLE_FP_CONFIG, "float", error)) &&
         (!uses.doubles || check_type(device, CL_DEVICE_DOUBLE_FP_CONFIG, "double", error)) &&
         (!uses.float_division_or_sqrt || divides_exactly(device) ||
          driver_fail(error, "the device does not round float division and sqrt correctly"));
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

static void *build_kernel(const struct opencl_device *device, const void *spirv, size_t size,
                          const char *entry, struct driver_error *error) {
  int status;
  void *program = device->create_program(device->context, spirv, size, &status), *kernel = NULL;
  if (!check("clCreateProgramWithIL", status, error))
    return NULL;
  if (build_program(device, program, error)) {
    kernel = opencl.clCreateKernel(program, entry, &status);
    if (check("clCreateKernel", status, error) && !check_resources(device, kernel, error)) {
      opencl.clReleaseKernel(kernel);
      kernel = NULL;
    }
  }
  opencl.clReleaseProgram(program); // the kernel keeps it alive
  return kernel;
}

static void *opencl_load(void *device, const struct stencil_image *images, size_t image_count,
                         const char *entry, struct driver_error *error) {
  for (const struct stencil_image *image = images; image_count--; image++) {
    if (image->kind != STENCIL_SPIRV)
      continue;
    struct float_modes modes = float_modes_reset();
    void *kernel = check_arithmetic(device, image, error)
                       ? build_kernel(device, image->bytes, (size_t)image->size, entry, error)
                       : NULL;
    float_modes_restore(modes);
    return kernel;
  }
  driver_fail(error, "the nest has no SPIR-V image");
  return NULL;
}

static void *opencl_allocate(void *opaque, size_t size, struct driver_error *error) {
  struct opencl_device *device = opaque;
  int status;
  struct float_modes modes = float_modes_reset();
  void *buffer =
      opencl.clCreateBuffer(device->context, CL_MEM_READ_WRITE, size ? size : 1, NULL, &status);
  float_modes_restore(modes);
  return check("clCreateBuffer", status, error) ? buffer : NULL;
}

static void opencl_release(void *device, void *buffer) {
  (void)device;
  struct float_modes modes = float_modes_reset();
  opencl.clReleaseMemObject(buffer);
  float_modes_restore(modes);
}

static bool opencl_upload(void *opaque, void *buffer, size_t offset, const void *from, size_t size,
                          struct driver_error *error) {
  struct opencl_device *device = opaque;
  void *event;
  struct float_modes modes = float_modes_reset();
  bool done = size == 0 || (CALL(error, clEnqueueWriteBuffer, device->queue, buffer, true, offset,
                                 size, from, 0, NULL, &event) &&
                            finish(event, error));
  float_modes_restore(modes);
  return done;
}

static bool opencl_download(void *opaque, void *buffer, size_t offset, void *to, size_t size,
                            struct driver_error *error) {
  struct opencl_device *device = opaque;
  void *event;
  struct float_modes modes = float_modes_reset();
  bool done = size == 0 || (CALL(error, clEnqueueReadBuffer, device->queue, buffer, true, offset,
                                 size, to, 0, NULL, &event) &&
                            finish(event, error));
  float_modes_restore(modes);
  return done;
}

static bool opencl_copy_rectangle(void *opaque, void *buffer, size_t offset, void *host,
                                  const struct driver_rectangle *shape,
                                  struct driver_error *error) {
  struct opencl_device *device = opaque;
  void *event;
  const size_t there[3] = {offset}, here[3] = {0},
               region[3] = {shape->width, shape->rows, shape->planes};
  size_t row = shape->row_pitch, plane = shape->plane_pitch;
  struct float_modes modes = float_modes_reset();
  bool done = shape->to_device
                  ? CALL(error, clEnqueueWriteBufferRect, device->queue, buffer, true, there, here,
                         region, row, plane, row, plane, host, 0, NULL, &event)
                  : CALL(error, clEnqueueReadBufferRect, device->queue, buffer, true, there, here,
                         region, row, plane, row, plane, host, 0, NULL, &event);
  done = done && finish(event, error);
  float_modes_restore(modes);
  return done;
}

static bool opencl_copy(void *opaque, void *to, size_t to_offset, void *from, size_t from_offset,
                        size_t size, struct driver_error *error) {
  struct opencl_device *device = opaque;
  void *event;
  struct float_modes modes = float_modes_reset();
  bool done = CALL(error, clEnqueueCopyBuffer, device->queue, from, to, from_offset, to_offset,
                   size, 0, NULL, &event) &&
              finish(event, error);
  float_modes_restore(modes);
  return done;
}

static bool opencl_fill(void *opaque, void *buffer, size_t offset, unsigned char byte, size_t size,
                        struct driver_error *error) {
  struct opencl_device *device = opaque;
  void *event;
  struct float_modes modes = float_modes_reset();
  bool done = CALL(error, clEnqueueFillBuffer, device->queue, buffer, &byte, 1, offset, size, 0,
                   NULL, &event) &&
              finish(event, error);
  float_modes_restore(modes);
  return done;
}

static bool opencl_launch(void *opaque, void *kernel, const struct driver_launch *launch,
                          struct driver_error *error) {
  struct opencl_device *device = opaque;
  void *arguments[DRIVER_MAX_ARGUMENTS], *event;
  size_t global[3], local[3];
  for (int axis = 0; axis < 3; axis++) {
    local[axis] = launch->group_size[axis];
    global[axis] = local[axis] * launch->groups[axis];
  }
  struct float_modes modes = float_modes_reset();
  bool done = driver_prepare_launch(launch, arguments, error) &&
              check_group_size(device, kernel, local, error);
  for (uint32_t i = 0; done && i < launch->buffer_count + launch->word_count; i++)
    done = CALL(error, clSetKernelArg, kernel, i, sizeof(int64_t), arguments[i]);
  done = done &&
         CALL(error, clEnqueueNDRangeKernel, device->queue, kernel, 3, NULL, global, local, 0, NULL,
              &event) &&
         finish(event, error);
  float_modes_restore(modes);
  return done;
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
  uint32_t value = 0;
  void *kernel = build_kernel(device, spirv, sizeof spirv, "probe", error);
  void *buffer = kernel ? opencl_allocate(device, sizeof value, error) : NULL;
  struct driver_launch launch = {
      .groups = {1, 1, 1}, .group_size = {1, 1, 1}, .buffers = &buffer, .buffer_count = 1};
  bool works = buffer && opencl_upload(device, buffer, 0, &value, sizeof value, error) &&
               opencl_launch(device, kernel, &launch, error) &&
               opencl_download(device, buffer, 0, &value, sizeof value, error) &&
               (value == 1 || driver_fail(error, "the device ran a kernel and computed nothing"));
  if (buffer)
    opencl_release(device, buffer);
  if (kernel)
    opencl.clReleaseKernel(kernel);
  return works;
}

static bool create_queue(struct opencl_device *device, struct driver_error *error) {
  intptr_t properties[] = {CL_CONTEXT_PLATFORM, (intptr_t)device->platform, 0};
  int status;
  device->context = opencl.clCreateContext(properties, 1, &device->id, NULL, NULL, &status);
  if (!check("clCreateContext", status, error))
    return false;
  device->queue = opencl.clCreateCommandQueue(device->context, device->id, 0, &status);
  return check("clCreateCommandQueue", status, error);
}

static void *open_device(int index, struct driver_error *error) {
  struct opencl_device *device = driver_calloc(sizeof *device, error);
  if (!device)
    return NULL;
  if (find_device(device, index, error) && create_queue(device, error) && probe(device, error))
    return device;
  if (device->queue)
    opencl.clReleaseCommandQueue(device->queue);
  if (device->context)
    opencl.clReleaseContext(device->context);
  free(device);
  return NULL;
}

static void *opencl_open(int index, struct driver_error *error) {
  return library_open_device(&library, open_device, index, error);
}

const struct driver opencl_driver = {
    .name = "opencl",
    .open = opencl_open,
    .load = opencl_load,
    .allocate = opencl_allocate,
    .release = opencl_release,
    .upload = opencl_upload,
    .download = opencl_download,
    .copy_rectangle = opencl_copy_rectangle,
    .copy = opencl_copy,
    .fill = opencl_fill,
    .launch = opencl_launch,
};

// Stands in for the OpenCL loader, with devices that pocl cannot imitate. The Khronos headers give
// each function its prototype. Every kernel but the probe does what `scale` does.
#include "deferred.h"
#include "harness.h"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

#define BEGIN(format, ...)                                                                         \
  if (call_fails("%s" format, __func__, ##__VA_ARGS__))                                            \
  return CL_OUT_OF_RESOURCES
#define BEGIN_CREATE(format, ...)                                                                  \
  *status = call_fails("%s" format, __func__, ##__VA_ARGS__) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;   \
  if (*status)                                                                                     \
  return NULL
#define ANSWER(...) answer(&(__VA_ARGS__), sizeof(__VA_ARGS__), size, value, NULL)

enum {
  FLUSHES = CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST,
  IEEE = FLUSHES | CL_FP_DENORM,
  EXACT = IEEE | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
};

static struct _cl_device_id {
  const char *name, *version, *il;
  cl_uint address_bits;
  cl_device_fp_config halves, floats, doubles;
} devices[] = {
    {"no-spirv", "OpenCL 3.0 ", "", 64, IEEE, EXACT, IEEE},
    {"old-spirv", "OpenCL 2.1 ", "SPIR-V_1.0 SPIR-V_1.1", 64, IEEE, EXACT, IEEE},
    {"32-bit", "OpenCL 3.0 ", "SPIR-V_1.2", 32, IEEE, EXACT, IEEE},
    {"complete", "OpenCL 3.0 ", "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2", 64, IEEE, EXACT, IEEE},
    {"extension", "OpenCL 1.2 ", "SPIR-V_1.2", 64, 0, IEEE, 0},
    {"flushing", "OpenCL 3.0 ", "SPIR-V_1.4", 64, FLUSHES, FLUSHES, IEEE},
};
static struct _cl_platform_id {
  cl_uint first, count;
} platforms[] = {{0, 0}, {0, 4}, {4, 2}};

// Other objects come from `malloc`, so the leak checker finds any that is not released.
struct _cl_kernel {
  bool is_probe;
  int64_t arguments[4];
};
struct _cl_event {
  long count; // of the commands up to its own
};
static long flushed;
static bool profiles;

static void *new_object(void) {
  return calloc(1, sizeof(struct _cl_kernel));
}

#define RELEASE(name, type)                                                                        \
  cl_int name(type object) {                                                                       \
    free(object);                                                                                  \
    BEGIN("");                                                                                     \
    return CL_SUCCESS;                                                                             \
  }
RELEASE(clReleaseContext, cl_context)
RELEASE(clReleaseCommandQueue, cl_command_queue)
RELEASE(clReleaseProgram, cl_program)
RELEASE(clReleaseKernel, cl_kernel)
RELEASE(clReleaseEvent, cl_event)

cl_int clReleaseMemObject(cl_mem buffer) {
  device_free(buffer);
  BEGIN("");
  return CL_SUCCESS;
}

static void check(void) {
  assert(flushed == deferred_count());
}

static cl_int answer(const void *data, size_t data_size, size_t size, void *value, size_t *needed) {
  if (needed)
    *needed = data_size;
  assert(!value || size >= data_size);
  if (value)
    memcpy(value, data, data_size);
  return CL_SUCCESS;
}

static cl_int enqueue(cl_command_queue queue, cl_uint waits, const cl_event *list,
                      cl_event *event) {
  assert(queue && waits == 0 && !list);
  *event = new_object();
  (*event)->count = deferred_count();
  return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *ids, cl_uint *count) {
  start_stand_in(check);
  BEGIN("");
  for (*count = 0; *count < 3 && *count < room; ++*count)
    ids[*count] = &platforms[*count];
  return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *ids,
                      cl_uint *count) {
  assert(type == CL_DEVICE_TYPE_ALL && room >= platform->count);
  if (platform->count == 0)
    return CL_DEVICE_NOT_FOUND;
  for (*count = 0; *count < platform->count; ++*count)
    ids[*count] = &devices[platform->first + *count];
  return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                       size_t *needed) {
  switch (name) {
  case CL_DEVICE_VERSION:
    return answer(device->version, strlen(device->version) + 1, size, value, needed);
  case CL_DEVICE_IL_VERSION:
    return answer(device->il, strlen(device->il) + 1, size, value, needed);
  case CL_DEVICE_TYPE:
    return ANSWER((cl_device_type){CL_DEVICE_TYPE_GPU});
  case CL_DEVICE_HOST_UNIFIED_MEMORY:
    return ANSWER((cl_bool){device->doubles == 0});
  case CL_DEVICE_GLOBAL_MEM_SIZE:
    return ANSWER((cl_ulong){DEVICE_BYTES});
  case CL_DEVICE_ADDRESS_BITS:
    return ANSWER(device->address_bits);
  case CL_DEVICE_HALF_FP_CONFIG:
    return device->halves ? ANSWER(device->halves) : CL_INVALID_VALUE;
  case CL_DEVICE_SINGLE_FP_CONFIG:
    return ANSWER(device->floats);
  case CL_DEVICE_DOUBLE_FP_CONFIG:
    return ANSWER(device->doubles);
  default:
    assert(name == CL_DEVICE_LOCAL_MEM_SIZE);
    return ANSWER((cl_ulong){32768});
  }
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *ids,
                           void (*notify)(const char *, const void *, size_t, void *), void *data,
                           cl_int *status) {
  BEGIN_CREATE(" %s", ids[0]->name);
  cl_platform_id platform = (cl_platform_id)properties[1];
  assert(properties[0] == CL_CONTEXT_PLATFORM && properties[2] == 0);
  assert(count == 1 && ids[0] - devices - platform->first < platform->count && !notify && !data);
  return new_object();
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *status) {
  BEGIN_CREATE("");
  profiles = properties == CL_QUEUE_PROFILING_ENABLE;
  assert(context && device && (profiles || properties == 0));
  return new_object();
}

static cl_program create_program(cl_context context, const void *il, size_t size) {
  assert(context && *(const uint32_t *)il == 0x07230203 && size % 4 == 0);
  return new_object();
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t size, cl_int *status) {
  BEGIN_CREATE("");
  return create_program(context, il, size);
}

static cl_program from_extension(cl_context context, const void *il, size_t size, cl_int *status) {
  BEGIN_CREATE("");
  return create_program(context, il, size);
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
  assert(platform == &platforms[2] && strcmp(name, "clCreateProgramWithILKHR") == 0);
  return (clCreateProgramWithILKHR_fn){from_extension};
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *ids,
                      const char *options, void (*notify)(cl_program, void *), void *data) {
  assert(program && count == 1 && ids && !notify && !data);
  return call_fails("%s '%s'", __func__, options) ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t size, void *value, size_t *needed) {
  static const char log[] = "\nCompilation started\n  Error: undefined symbol\nBuild failed\n";
  assert(program && device && name == CL_PROGRAM_BUILD_LOG);
  return answer(log, sizeof log, size, value, needed);
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status) {
  BEGIN_CREATE(" %s", name);
  assert(program);
  cl_kernel kernel = new_object();
  kernel->is_probe = strcmp(name, "probe") == 0;
  return kernel;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t size, void *value,
                                size_t *needed) {
  BEGIN("");
  assert(kernel && device && !needed);
  if (name == CL_KERNEL_COMPILE_WORK_GROUP_SIZE)
    return ANSWER((size_t[3]){0});
  assert(name == CL_KERNEL_WORK_GROUP_SIZE || name == CL_KERNEL_LOCAL_MEM_SIZE);
  return ANSWER((size_t){256});
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  BEGIN(" %u", index);
  assert(index < 4 && size == 8);
  memcpy(&kernel->arguments[index], value, size);
  return CL_SUCCESS;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *status) {
  BEGIN_CREATE(" %zu", size);
  assert(context && (flags & ~CL_MEM_ALLOC_HOST_PTR) == CL_MEM_READ_WRITE && !host);
  void *memory = device_allocate(size);
  *status = memory ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return memory;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint waits,
                         const cl_event *list, cl_event *event, cl_int *status) {
  BEGIN_CREATE(" %zu", size);
  assert(queue && blocking && flags == (CL_MAP_READ | CL_MAP_WRITE) && !waits && !list && !event);
  return (char *)buffer + offset;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *mapped, cl_uint waits,
                               const cl_event *list, cl_event *event) {
  BEGIN("");
  assert(queue && mapped == buffer && !waits && !list && !event);
  return CL_SUCCESS;
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *from, cl_uint waits, const cl_event *list,
                            cl_event *event) {
  BEGIN(" %zu %d", size, blocking);
  defer_copy((char *)buffer + offset, 0, from, 0, size, 1);
  return enqueue(queue, waits, list, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *to, cl_uint waits, const cl_event *list,
                           cl_event *event) {
  BEGIN(" %zu %d", size, blocking);
  defer_copy(to, 0, (char *)buffer + offset, 0, size, 1);
  return enqueue(queue, waits, list, event);
}

// The start of a rectangle of one plane.
static char *corner(const void *memory, const size_t *origin, size_t plane_pitch,
                    const size_t *region) {
  assert(!origin[1] && !origin[2] && !plane_pitch && region[2] == 1);
  return (char *)memory + origin[0];
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t *origin, const size_t *host_origin,
                                const size_t *region, size_t row_pitch, size_t plane_pitch,
                                size_t host_row_pitch, size_t host_plane_pitch, const void *from,
                                cl_uint waits, const cl_event *list, cl_event *event) {
  BEGIN(" %zux%zux%zu %d", region[0], region[1], region[2], blocking);
  defer_copy(corner(buffer, origin, plane_pitch, region), row_pitch,
             corner(from, host_origin, host_plane_pitch, region), host_row_pitch, region[0],
             region[1]);
  return enqueue(queue, waits, list, event);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               const size_t *origin, const size_t *host_origin,
                               const size_t *region, size_t row_pitch, size_t plane_pitch,
                               size_t host_row_pitch, size_t host_plane_pitch, void *to,
                               cl_uint waits, const cl_event *list, cl_event *event) {
  BEGIN(" %zux%zux%zu %d", region[0], region[1], region[2], blocking);
  defer_copy(corner(to, host_origin, host_plane_pitch, region), host_row_pitch,
             corner(buffer, origin, plane_pitch, region), row_pitch, region[0], region[1]);
  return enqueue(queue, waits, list, event);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, cl_uint waits, const cl_event *list,
                           cl_event *event) {
  BEGIN(" %zu", size);
  defer_copy((char *)to + to_offset, 0, (char *)from + from_offset, 0, size, 1);
  return enqueue(queue, waits, list, event);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint waits,
                           const cl_event *list, cl_event *event) {
  BEGIN(" %zu", size);
  assert(pattern_size == 1);
  defer_fill((char *)buffer + offset, *(const unsigned char *)pattern, size);
  return enqueue(queue, waits, list, event);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint waits, const cl_event *list, cl_event *event) {
  BEGIN("");
  assert(axes == 3 && !offset && local);
  int64_t *arguments = kernel->arguments;
  if (kernel->is_probe)
    defer_fill((void *)arguments[0], !getenv("COMPUTE_NOTHING"), 1);
  else
    defer_scale((void *[]){arguments, arguments + 1, arguments + 2, arguments + 3},
                global[0] * global[1] * global[2]);
  return enqueue(queue, waits, list, event);
}

cl_int clFlush(cl_command_queue queue) {
  flushed = deferred_count();
  BEGIN("");
  assert(queue);
  return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue) {
  BEGIN("");
  assert(queue);
  deferred_run(deferred_count(), false, false);
  return CL_SUCCESS;
}

// Only its own event tells of a command's failure.
cl_int clWaitForEvents(cl_uint count, const cl_event *events) {
  assert(count == 1);
  return deferred_run(events[0]->count, call_fails("%s", __func__), false)
             ? CL_SUCCESS
             : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void *value,
                               size_t *needed) {
  BEGIN("");
  assert(profiles && !needed &&
         (name == CL_PROFILING_COMMAND_START || name == CL_PROFILING_COMMAND_END));
  return ANSWER((cl_ulong){(cl_ulong)(event->count + (name == CL_PROFILING_COMMAND_END)) *
                           COMMAND_NANOSECONDS});
}

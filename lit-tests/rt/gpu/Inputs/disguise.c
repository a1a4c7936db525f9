// Linked with --wrap=faccessat,dlopen,dlsym, this changes what machine the runtime sees. $MACHINE
// is "bare", or "cpu" for one with a graphics driver and pocl, or "gpu" if pocl is to pass for a
// GPU.
//
// That GPU gets the kernels whose names match $VICTIM wrong, in the way that $DEFECT says: "idle"
// does nothing, "junk" overwrites all its buffers, and "fault" does that and fails every later
// wait. If it is "busy" it is right, but takes 20 ms for each launch; and if "quick" it is right
// the first time, and then takes no time.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <fnmatch.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *__real_dlopen(const char *file, int flags);
void *__real_dlsym(void *library, const char *name);

static bool machine_is(const char *kind) {
  const char *machine = getenv("MACHINE");
  return machine && strcmp(machine, kind) == 0;
}

int __wrap_faccessat(int directory, const char *path, int mode, int flags) {
  (void)directory, (void)mode, (void)flags;
  return strcmp(path, "/dev/dri") == 0 && !machine_is("bare") ? 0 : -1;
}

void *__wrap_dlopen(const char *file, int flags) {
  void *library = __real_dlopen(file, flags);
  if (library)
    printf("opened %s\n", file);
  return library;
}

static __typeof__(clGetDeviceInfo) *get_device_info;

static cl_int pose_as_gpu(cl_device_id device, cl_device_info name, size_t size, void *value,
                          size_t *needed) {
  cl_int status = get_device_info(device, name, size, value, needed);
  if (name == CL_DEVICE_TYPE)
    *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
  if (name == CL_DEVICE_HOST_UNIFIED_MEMORY)
    *(cl_bool *)value = CL_FALSE;
  return status;
}

static __typeof__(clGetKernelInfo) *get_kernel_info;
static __typeof__(clEnqueueMarkerWithWaitList) *enqueue_marker;
static __typeof__(clEnqueueFillBuffer) *enqueue_fill;
static __typeof__(clGetMemObjectInfo) *get_buffer_info;
static __typeof__(clCreateBuffer) *create_buffer;
static __typeof__(clSetKernelArg) *set_argument;
static __typeof__(clEnqueueNDRangeKernel) *enqueue_kernel;
static __typeof__(clWaitForEvents) *wait_for_events;

// The buffers that were ever made, and those among the arguments of the coming launch.
static cl_mem buffers[1024], arguments[128];
static int buffer_count, argument_count;
static bool has_faulted;

static cl_mem note_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                          cl_int *status) {
  return buffers[buffer_count++] = create_buffer(context, flags, size, host, status);
}

static cl_int note_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  if (index == 0)
    argument_count = 0;
  for (int i = 0; i < buffer_count && argument_count == (int)index; i++)
    if (buffers[i] == *(const cl_mem *)value)
      arguments[argument_count++] = buffers[i];
  return set_argument(kernel, index, size, value);
}

static const char *defect_of(cl_kernel kernel) {
  char name[100] = "";
  get_kernel_info(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  const char *victim = getenv("VICTIM"), *defect = getenv("DEFECT");
  return victim && defect && fnmatch(victim, name, 0) == 0 ? defect : "";
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint waits, const cl_event *list,
                     cl_event *event) {
  const char *defect = defect_of(kernel);
  static int launches;
  bool is_busy = strcmp(defect, "busy") == 0, is_quick = strcmp(defect, "quick") == 0;
  if (is_busy)
    usleep(20000);
  if (is_quick && launches++)
    return enqueue_marker(queue, waits, list, event);
  if (!*defect || is_busy || is_quick)
    return enqueue_kernel(queue, kernel, axes, offset, global, local, waits, list, event);
  has_faulted |= strcmp(defect, "fault") == 0;
  for (int i = 0; i < argument_count && strcmp(defect, "idle") != 0; i++) {
    size_t size;
    get_buffer_info(arguments[i], CL_MEM_SIZE, sizeof size, &size, NULL);
    enqueue_fill(queue, arguments[i], "=", 1, 0, size, 0, NULL, NULL);
  }
  return enqueue_marker(queue, waits, list, event);
}

static cl_int await(cl_uint count, const cl_event *events) {
  cl_int status = wait_for_events(count, events);
  return has_faulted ? CL_OUT_OF_RESOURCES : status;
}

void *__wrap_dlsym(void *library, const char *name) {
  void *function = __real_dlsym(library, name);
  if (!machine_is("gpu"))
    return function;
  get_kernel_info = __real_dlsym(library, "clGetKernelInfo");
  enqueue_marker = __real_dlsym(library, "clEnqueueMarkerWithWaitList");
  enqueue_fill = __real_dlsym(library, "clEnqueueFillBuffer");
  get_buffer_info = __real_dlsym(library, "clGetMemObjectInfo");
#define REPLACE(call, real, ours)                                                                  \
  if (strcmp(name, #call) == 0)                                                                    \
  return (real) = function, (ours)
  REPLACE(clGetDeviceInfo, get_device_info, pose_as_gpu);
  REPLACE(clCreateBuffer, create_buffer, note_buffer);
  REPLACE(clSetKernelArg, set_argument, note_argument);
  REPLACE(clEnqueueNDRangeKernel, enqueue_kernel, launch);
  REPLACE(clWaitForEvents, wait_for_events, await);
  return function;
}

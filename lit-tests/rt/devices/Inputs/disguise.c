// Linked with --wrap=access,dlopen,dlsym, this changes what machine the runtime sees. $MACHINE is
// "bare", or "cpu" for one with a graphics driver and pocl, or "gpu" if pocl is to pass for a GPU.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *__real_dlopen(const char *file, int flags);
void *__real_dlsym(void *library, const char *name);

static bool machine_is(const char *kind) {
  const char *machine = getenv("MACHINE");
  return machine && strcmp(machine, kind) == 0;
}

int __wrap_access(const char *path, int mode) {
  (void)mode;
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

void *__wrap_dlsym(void *library, const char *name) {
  void *function = __real_dlsym(library, name);
  if (!machine_is("gpu") || strcmp(name, "clGetDeviceInfo") != 0)
    return function;
  get_device_info = function;
  return pose_as_gpu;
}

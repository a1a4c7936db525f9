// Linked with --wrap=dlsym, this stands between the runtime and OpenCL. At each call it forks a
// process in which that call fails, and prints how that process ends. A command fails in two ways:
// it is refused, or it is accepted and its event later tells that it did nothing. Fresh memory
// holds junk. A fork keeps only one thread, so it needs STENCIL_THREADS=1 and POCL_DEVICES=basic.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Each function takes at most 14 arguments, all of which are passed as words.
#define WORDS(T)                                                                                   \
  T a0, T a1, T a2, T a3, T a4, T a5, T a6, T a7, T a8, T a9, T a10, T a11, T a12, T a13
typedef intptr_t function(WORDS(intptr_t));

// A name, and the place of the argument for its status or its event, if it has one.
// clang-format off
#define FUNCTIONS(F) \
  F(clCreateContext, .status = 5) \
  F(clCreateCommandQueue, .status = 3) \
  F(clCreateProgramWithIL, .status = 3) \
  F(clBuildProgram) \
  F(clCreateKernel, .status = 2) \
  F(clCreateBuffer, .status = 4) \
  F(clEnqueueMapBuffer, .status = 9) \
  F(clEnqueueWriteBuffer, .event = 8) \
  F(clEnqueueReadBuffer, .event = 8) \
  F(clEnqueueWriteBufferRect, .event = 13) \
  F(clEnqueueReadBufferRect, .event = 13) \
  F(clEnqueueCopyBuffer, .event = 8) \
  F(clEnqueueFillBuffer, .event = 8) \
  F(clEnqueueNDRangeKernel, .event = 8) \
  F(clGetKernelWorkGroupInfo) \
  F(clSetKernelArg) \
  F(clFlush) \
  F(clWaitForEvents)
// clang-format on

struct hook {
  const char *name;
  int status, event;
  function *real;
};

void *__real_dlsym(void *library, const char *name);

static __typeof__(clEnqueueMarkerWithWaitList) *enqueue_marker;
static __typeof__(clRetainEvent) *retain_event;
static cl_event failed_event;
static bool is_child;

// True in the child. `_Fork` runs no handlers, so the runtime goes on using its device.
static bool try_failure(const struct hook *hook, const char *how) {
  int ends[2], status;
  if (is_child)
    return false;
  pid_t child = pipe(ends) == 0 ? _Fork() : -1;
  if (child < 0)
    abort();
  if (child == 0) {
    dup2(ends[1], STDERR_FILENO);
    return is_child = true;
  }
  close(ends[1]);
  char errors[1024] = "";
  waitpid(child, &status, 0);
  for (ssize_t at = read(ends[0], errors, sizeof errors - 1) - 1; at >= 0; at--)
    if (errors[at] == '\n')
      errors[at] = '|';
  close(ends[0]);
  dprintf(STDOUT_FILENO, "%s %s: status %d %s\n", hook->name, how,
          WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), errors);
  return false;
}

static bool is(const struct hook *hook, const char *name) {
  return strcmp(hook->name, name) == 0;
}

static intptr_t intercept(const struct hook *hook, intptr_t *a) {
  if ((!is(hook, "clSetKernelArg") || (cl_uint)a[1] == 1) && try_failure(hook, "refused")) {
    if (hook->status)
      *(cl_int *)a[hook->status] = CL_OUT_OF_RESOURCES;
    return hook->status ? 0 : CL_OUT_OF_RESOURCES;
  }
  if (hook->event && try_failure(hook, "dropped")) {
    enqueue_marker((cl_command_queue)a[0], 0, NULL, &failed_event);
    return retain_event(*(cl_event *)a[hook->event] = failed_event);
  }
  if (is(hook, "clWaitForEvents") && memcmp((void *)a[1], &failed_event, sizeof(cl_event)) == 0)
    return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  void *junk = NULL;
  if (is(hook, "clCreateBuffer") && a[1] == CL_MEM_READ_WRITE) {
    a[1] |= CL_MEM_COPY_HOST_PTR;
    a[3] = (intptr_t)(junk = memset(malloc((size_t)a[2]), 0xa5, (size_t)a[2]));
  }
  intptr_t result = hook->real(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10],
                               a[11], a[12], a[13]);
  free(junk);
  return result;
}

#define DEFINE(call, ...)                                                                          \
  static struct hook call##_hook = {.name = #call, __VA_ARGS__};                                   \
  static intptr_t call##_entry(WORDS(intptr_t)) {                                                  \
    return intercept(&call##_hook, (intptr_t[]){WORDS()});                                         \
  }
FUNCTIONS(DEFINE)

// These children need the pages that the runtime keeps from a fork.
int __wrap_madvise(void *pages, size_t size, int advice) {
  (void)pages, (void)size, (void)advice;
  return 0;
}

void *__wrap_dlsym(void *library, const char *name) {
  void *real = __real_dlsym(library, name);
  enqueue_marker = __real_dlsym(library, "clEnqueueMarkerWithWaitList");
  retain_event = __real_dlsym(library, "clRetainEvent");
#define REPLACE(call, ...)                                                                         \
  if (is(&call##_hook, name))                                                                      \
    return call##_hook.real = real, call##_entry;
  FUNCTIONS(REPLACE)
  return real;
}

// Builds images in forked workers, beside the compiler's own work.
//
// A worker takes one request after another, so that it pages LLVM in and opens libclc only once. If
// it dies, only the request that it had is lost. Each image depends on its request alone, so the
// number of workers does not show in the output.
#include "targets/gpu/job.h"

#include <errno.h>
#include <llvm-c/ErrorHandling.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORKERS = 8 };

// In memory that the workers share. The images' bytes are in `file`.
struct workers {
  struct gpu_request *requests;
  size_t count;
  int file, running;
  pid_t processes[MAX_WORKERS];
  atomic_size_t next, file_size;
  struct slot {
    struct gpu_image image;
    size_t offset;
  } slots[];
};

static size_t shared_size(size_t count) {
  return sizeof(struct workers) + count * sizeof(struct slot);
}

static struct gpu_image system_failure(const char *what) {
  struct gpu_image image = {.outcome = GPU_TOOLS_MISSING};
  snprintf(image.reason, sizeof image.reason, "the compiler cannot %s: %s", what, strerror(errno));
  return image;
}

static struct gpu_image *image_in_progress;

// LLVM would go on to delete clang's output files and to run its exit handlers.
static void end_on_fatal_error(const char *message) {
  char *reason = image_in_progress->reason;
  size_t used = strlen(reason);
  snprintf(reason + used, GPU_MESSAGE_SIZE - used, ": %.*s", (int)strcspn(message, "\n"), message);
  _exit(EXIT_FAILURE);
}

static void serve(struct workers *workers, size_t index) {
  const struct gpu_request *request = &workers->requests[index];
  struct slot *slot = &workers->slots[index];
  image_in_progress = &slot->image;
  LLVMMemoryBufferRef output;
  struct gpu_image image = job_build(request->target, request->neutral, &output);
  slot->offset = atomic_fetch_add(&workers->file_size, image.size);
  errno = ENOSPC;
  bool stored = !image.size || pwrite(workers->file, LLVMGetBufferStart(output), image.size,
                                      slot->offset) == (ssize_t)image.size;
  slot->image = stored ? image : system_failure("store an image");
  LLVMDisposeMemoryBuffer(output);
}

static _Noreturn void work(struct workers *workers) {
  // clang's handlers would carry on after a crash.
  for (int number = 1; number < NSIG; number++)
    if (signal(number, SIG_DFL) == SIG_IGN && number != SIGCHLD)
      signal(number, SIG_IGN);
  LLVMResetFatalErrorHandler();
  LLVMInstallFatalErrorHandler(end_on_fatal_error);

  bool is_spent = false;
  for (size_t index; (index = workers->next) < workers->count;) {
    bool is_single_use = workers->requests[index].target->backend->is_single_use;
    if (is_single_use && is_spent)
      break;
    if (atomic_compare_exchange_strong(&workers->next, &(size_t){index}, index + 1)) {
      serve(workers, index);
      is_spent |= is_single_use;
    }
  }
  _exit(EXIT_SUCCESS);
}

// Brings the workers up to one for each core but `spared`, and to at least one.
static void add_workers(struct workers *workers, int spared) {
  cpu_set_t cores;
  int wanted = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : MAX_WORKERS;
  wanted = wanted - spared < 1 ? 1 : wanted - spared;
  for (size_t left = workers->count - workers->next;
       left && workers->running < wanted && workers->running < MAX_WORKERS; left--) {
    pid_t worker = fork();
    if (worker == 0)
      work(workers);
    if (worker < 0)
      return;
    workers->processes[workers->running++] = worker;
  }
}

struct workers *workers_start(struct gpu_request *requests, size_t count) {
  if (!count)
    return NULL;
  int file = memfd_create("stencil-images", MFD_CLOEXEC);
  struct workers *workers = file < 0 ? MAP_FAILED
                                     : mmap(NULL, shared_size(count), PROT_READ | PROT_WRITE,
                                            MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (workers == MAP_FAILED) {
    for (size_t i = 0; i < count; i++)
      requests[i].image = system_failure("share memory with a process");
    if (file >= 0)
      close(file);
    return NULL;
  }
  *workers = (struct workers){.requests = requests, .count = count, .file = file};
  for (size_t i = 0; i < count; i++) {
    struct gpu_image *image = &workers->slots[i].image;
    image->outcome = GPU_REFUSED;
    snprintf(image->reason, sizeof image->reason, "LLVM's %s back end failed on it",
             gpu_target_name(requests[i].target));
  }
  add_workers(workers, 1);
  return workers;
}

static struct gpu_image fetch_image(const struct workers *workers, const struct slot *slot) {
  struct gpu_image image = slot->image;
  if (image.outcome != GPU_BUILT)
    return image;
  image.bytes = calloc(image.size + 1, 1);
  if (image.bytes &&
      pread(workers->file, image.bytes, image.size, slot->offset) == (ssize_t)image.size)
    return image;
  free(image.bytes);
  return system_failure("fetch an image");
}

void workers_finish(struct workers *workers) {
  if (!workers)
    return;
  // Until a round of fresh workers takes no request.
  for (size_t before = SIZE_MAX; before != workers->next;) {
    before = workers->running ? SIZE_MAX : workers->next;
    add_workers(workers, 0);
    for (; workers->running; workers->running--)
      while (waitpid(workers->processes[workers->running - 1], NULL, 0) < 0 && errno == EINTR) {
      }
  }
  for (size_t i = workers->next; i < workers->count; i++)
    workers->slots[i].image = system_failure("start a process");
  for (size_t i = 0; i < workers->count; i++)
    workers->requests[i].image = fetch_image(workers, &workers->slots[i]);
  close(workers->file);
  munmap(workers, shared_size(workers->count));
}

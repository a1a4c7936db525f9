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
struct gpu_batch {
  struct gpu_request *requests;
  size_t count;
  int file, worker_count;
  pid_t workers[MAX_WORKERS];
  atomic_size_t next, file_size;
  struct slot {
    struct gpu_image image;
    size_t offset;
  } slots[];
};

static size_t batch_size(size_t count) {
  return sizeof(struct gpu_batch) + count * sizeof(struct slot);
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

static void serve(struct gpu_batch *batch, size_t index) {
  const struct gpu_request *request = &batch->requests[index];
  struct slot *slot = &batch->slots[index];
  image_in_progress = &slot->image;
  struct gpu_image image = job_build(request->target, request->neutral);
  slot->offset = atomic_fetch_add(&batch->file_size, image.size);
  errno = ENOSPC;
  bool stored = pwrite(batch->file, image.bytes, image.size, slot->offset) == (ssize_t)image.size;
  slot->image = stored ? image : system_failure("store an image");
  free(image.bytes);
}

static _Noreturn void work(struct gpu_batch *batch) {
  // clang's handlers would carry on after a crash.
  for (int number = 1; number < NSIG; number++)
    if (signal(number, SIG_DFL) == SIG_IGN && number != SIGCHLD)
      signal(number, SIG_IGN);
  LLVMResetFatalErrorHandler();
  LLVMInstallFatalErrorHandler(end_on_fatal_error);

  bool is_spent = false;
  for (size_t index; (index = batch->next) < batch->count;) {
    bool is_single_use = batch->requests[index].target->backend->is_single_use;
    if (is_single_use && is_spent)
      break;
    if (atomic_compare_exchange_strong(&batch->next, &(size_t){index}, index + 1)) {
      serve(batch, index);
      is_spent |= is_single_use;
    }
  }
  _exit(EXIT_SUCCESS);
}

// Brings the workers up to one for each core but `spared`, and to at least one.
static void add_workers(struct gpu_batch *batch, int spared) {
  cpu_set_t cores;
  int wanted = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : MAX_WORKERS;
  wanted = wanted - spared < 1 ? 1 : wanted - spared;
  for (size_t left = batch->count - batch->next;
       left && batch->worker_count < wanted && batch->worker_count < MAX_WORKERS; left--) {
    pid_t worker = fork();
    if (worker == 0)
      work(batch);
    if (worker < 0)
      return;
    batch->workers[batch->worker_count++] = worker;
  }
}

struct gpu_batch *gpu_start_images(struct gpu_request *requests, size_t count) {
  if (!count)
    return NULL;
  int file = memfd_create("stencil-images", MFD_CLOEXEC);
  struct gpu_batch *batch = file < 0 ? MAP_FAILED
                                     : mmap(NULL, batch_size(count), PROT_READ | PROT_WRITE,
                                            MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (batch == MAP_FAILED) {
    for (size_t i = 0; i < count; i++)
      requests[i].image = system_failure("share memory with a process");
    if (file >= 0)
      close(file);
    return NULL;
  }
  *batch = (struct gpu_batch){.requests = requests, .count = count, .file = file};
  for (size_t i = 0; i < count; i++) {
    struct gpu_image *image = &batch->slots[i].image;
    image->outcome = GPU_REFUSED;
    snprintf(image->reason, sizeof image->reason, "LLVM's %s back end failed on it",
             gpu_target_name(requests[i].target));
  }
  add_workers(batch, 1);
  return batch;
}

static struct gpu_image fetch_image(const struct gpu_batch *batch, const struct slot *slot) {
  struct gpu_image image = slot->image;
  if (image.outcome != GPU_BUILT)
    return image;
  image.bytes = calloc(image.size + 1, 1);
  if (image.bytes &&
      pread(batch->file, image.bytes, image.size, slot->offset) == (ssize_t)image.size)
    return image;
  free(image.bytes);
  return system_failure("fetch an image");
}

void gpu_finish_images(struct gpu_batch *batch) {
  if (!batch)
    return;
  // Until a round of fresh workers takes no request.
  for (size_t before = SIZE_MAX; before != batch->next;) {
    before = batch->worker_count ? SIZE_MAX : batch->next;
    add_workers(batch, 0);
    for (; batch->worker_count; batch->worker_count--)
      while (waitpid(batch->workers[batch->worker_count - 1], NULL, 0) < 0 && errno == EINTR) {
      }
  }
  for (size_t i = batch->next; i < batch->count; i++)
    batch->slots[i].image = system_failure("start a process");
  for (size_t i = 0; i < batch->count; i++)
    batch->requests[i].image = fetch_image(batch, &batch->slots[i]);
  close(batch->file);
  munmap(batch, batch_size(batch->count));
}

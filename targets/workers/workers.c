// A worker takes one task after another, so that it pages LLVM in and opens libclc only once. If it
// dies, only the task that it had is lost. Each product depends on its task alone, so the number of
// workers does not show in the output.
#include "targets/workers/workers.h"

#include <errno.h>
#include <llvm-c/ErrorHandling.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORKERS = 16 };

// In memory that the workers share. Their products' bytes are in `file`.
struct workers {
  struct task *const *tasks;
  size_t count;
  int file, running;
  pid_t processes[MAX_WORKERS];
  atomic_size_t left, file_size;
  struct slot {
    atomic_bool is_taken;
    struct product product; // with bytes only if the caller has made it
    size_t offset;
  } slots[];
};

static struct product system_failure(const char *what) {
  struct product product = {.outcome = PRODUCT_LACKS_TOOLS};
  snprintf(product.reason, sizeof product.reason, "the compiler cannot %s: %s", what,
           strerror(errno));
  return product;
}

static bool take(struct workers *workers, size_t index) {
  if (atomic_exchange(&workers->slots[index].is_taken, true))
    return false;
  workers->left--;
  return true;
}

static bool follows_its_kin(const struct workers *workers, size_t index) {
  return index && index < workers->count && workers->tasks[index]->family &&
         workers->tasks[index]->family == workers->tasks[index - 1]->family;
}

// A worker keeps to its family, and joins that of another only when nothing else is left. Gives the
// count when all are taken.
static size_t take_after(struct workers *workers, size_t last) {
  for (size_t index = last + 1; follows_its_kin(workers, index); index++)
    if (take(workers, index))
      return index;
  for (int joins = 0; joins < 2; joins++)
    for (size_t index = 0; index < workers->count; index++)
      if ((joins || !follows_its_kin(workers, index)) && take(workers, index))
        return index;
  return workers->count;
}

static struct product *product_in_progress;

// LLVM would go on to delete clang's output files and to run its exit handlers.
static void end_on_fatal_error(const char *message) {
  char *reason = product_in_progress->reason;
  size_t used = strlen(reason);
  snprintf(reason + used, REASON_SIZE - used, ": %.*s", (int)strcspn(message, "\n"), message);
  _exit(EXIT_FAILURE);
}

static void serve(struct workers *workers, size_t index) {
  struct slot *slot = &workers->slots[index];
  product_in_progress = &slot->product;
  struct product product = workers->tasks[index]->make(workers->tasks[index]);
  slot->offset = atomic_fetch_add(&workers->file_size, product.size);
  errno = ENOSPC;
  bool stored = !product.size || pwrite(workers->file, product.bytes, product.size,
                                        (off_t)slot->offset) == (ssize_t)product.size;
  free(product.bytes);
  product.bytes = NULL;
  slot->product = stored ? product : system_failure("store a kernel");
}

static void wait_for(pid_t process) {
  while (waitpid(process, NULL, 0) < 0 && errno == EINTR) {
  }
}

static void serve_alone(struct workers *workers, size_t index) {
  pid_t child = fork();
  if (child == 0) {
    serve(workers, index);
    _exit(EXIT_SUCCESS);
  }
  if (child < 0)
    workers->slots[index].product = system_failure("start a process");
  else
    wait_for(child);
}

static _Noreturn void work(struct workers *workers) {
  // clang's handlers would carry on after a crash.
  for (int number = 1; number < NSIG; number++)
    if (signal(number, SIG_DFL) == SIG_IGN && number != SIGCHLD)
      signal(number, SIG_IGN);
  LLVMResetFatalErrorHandler();
  LLVMInstallFatalErrorHandler(end_on_fatal_error);
  for (size_t index = workers->count; (index = take_after(workers, index)) < workers->count;)
    (workers->tasks[index]->place == TASK_ALONE ? serve_alone : serve)(workers, index);
  _exit(EXIT_SUCCESS);
}

// Brings the workers up to one for each core and each task, less those that the caller takes.
static void add_workers(struct workers *workers, int spared) {
  cpu_set_t cores;
  int wanted = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : MAX_WORKERS;
  for (size_t left = workers->left; left > (size_t)spared && workers->running + spared < wanted &&
                                    workers->running < MAX_WORKERS;
       left--) {
    pid_t worker = fork();
    if (worker == 0)
      work(workers);
    if (worker < 0)
      return;
    workers->processes[workers->running++] = worker;
  }
}

static void work_through(struct workers *workers) {
  add_workers(workers, 1);
  for (size_t i = 0; i < workers->count; i++)
    if (workers->tasks[i]->place == TASK_ANYWHERE && take(workers, i))
      workers->slots[i].product = workers->tasks[i]->make(workers->tasks[i]);
  // Until a round of fresh workers takes no task.
  for (size_t before = SIZE_MAX; before != workers->left;) {
    before = workers->running ? SIZE_MAX : workers->left;
    add_workers(workers, 0);
    while (workers->running)
      wait_for(workers->processes[--workers->running]);
  }
}

static struct product fetch_product(const struct workers *workers, const struct slot *slot) {
  struct product product = slot->is_taken ? slot->product : system_failure("start a process");
  if (product.outcome != PRODUCT_BUILT || product.bytes)
    return product;
  product.bytes = calloc(product.size + 1, 1);
  if (product.bytes && pread(workers->file, product.bytes, product.size, (off_t)slot->offset) ==
                           (ssize_t)product.size)
    return product;
  free(product.bytes);
  return system_failure("fetch a kernel");
}

void workers_run(struct task *const *tasks, size_t count) {
  size_t size = sizeof(struct workers) + count * sizeof(struct slot);
  int file = memfd_create("stencil-kernels", MFD_CLOEXEC);
  struct workers *workers =
      file < 0 ? MAP_FAILED
               : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (workers == MAP_FAILED) {
    struct product failure = system_failure("share memory with a process");
    for (size_t i = 0; i < count; i++)
      tasks[i]->product = tasks[i]->place == TASK_ANYWHERE ? tasks[i]->make(tasks[i]) : failure;
  } else {
    *workers = (struct workers){.tasks = tasks, .count = count, .file = file, .left = count};
    for (size_t i = 0; i < count; i++) {
      struct product *product = &workers->slots[i].product;
      product->outcome = PRODUCT_REFUSED;
      snprintf(product->reason, sizeof product->reason, "LLVM's %s back end failed on it",
               tasks[i]->back_end);
    }
    work_through(workers);
    for (size_t i = 0; i < count; i++)
      tasks[i]->product = fetch_product(workers, &workers->slots[i]);
    munmap(workers, size);
  }
  if (file >= 0)
    close(file);
}

// After a launch each worker is seen asleep, is not woken again and again, and ends.
//
// RUN: %{for-cpu} %s -o %t
// RUN: env STENCIL_THREADS=4 timeout 120 %t | %{only} CHECK
// CHECK-COUNT-2: {{[1-3]}} slept, 0 were restless

#include "../Inputs/process.h"
#include "../Inputs/sweep.h"

#include <dirent.h>
#include <unistd.h>

enum { MOST = 8 };

// Its switches so far if it is asleep, or else -1.
static long switches_if_asleep(const char *worker, bool *exists) {
  char path[300];
  snprintf(path, sizeof path, "/proc/self/task/%s/stat", worker);
  char state = 0;
  FILE *file = fopen(path, "r");
  *exists = file && fscanf(file, "%*s %*s %c", &state) == 1;
  if (file)
    fclose(file);
  snprintf(path, sizeof path, "/proc/self/task/%s/status", worker);
  return state == 'S' ? status_of(path, "voluntary_ctxt_switches:") : -1;
}

static void watch_workers(void) {
  long first[MOST] = {0}, last[MOST] = {0};
  char names[MOST][256];
  int count = 0, slept = 0, restless = 0;
  DIR *tasks = opendir("/proc/self/task");
  for (struct dirent *task; tasks && count < MOST && (task = readdir(tasks));)
    if (*task->d_name != '.' && strtol(task->d_name, NULL, 10) != getpid())
      snprintf(names[count++], sizeof *names, "%s", task->d_name);
  if (tasks)
    closedir(tasks);
  for (bool any = true; any; usleep(10000)) {
    any = false;
    for (int i = 0; i < count; i++) {
      bool exists;
      long switches = switches_if_asleep(names[i], &exists);
      any |= exists;
      if (switches >= 0) {
        first[i] = first[i] ? first[i] : switches + 1;
        last[i] = switches + 1;
      }
    }
  }
  for (int i = 0; i < count; i++) {
    slept += first[i] != 0;
    restless += last[i] > first[i] + 3;
  }
  printf("%d slept, %d were restless\n", slept, restless);
}

int main(void) {
  for (unsigned round = 1; round <= 2; round++) {
    if (!sweep_is_right(LARGE, round))
      return 1;
    watch_workers();
  }
}

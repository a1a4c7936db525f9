#include "rt/base/affinity.h"

#include "rt/base/arch.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

// Null unless the program has OpenMP.
__attribute__((weak)) int omp_get_num_places(void);
__attribute__((weak)) int omp_get_place_num_procs(int place);
__attribute__((weak)) void omp_get_place_proc_ids(int place, int *processors);

static cpu_set_t at_start, chosen;

__attribute__((disable_sanitizer_instrumentation)) void affinity_note_start(void) {
  arch_read_affinity(&at_start, sizeof at_start);
}

static bool openmp_binds(void) {
  static const char names[][sizeof "GOMP_CPU_AFFINITY"] = {"OMP_PROC_BIND", "OMP_PLACES",
                                                           "GOMP_CPU_AFFINITY", "KMP_AFFINITY"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    const char *value = getenv(names[i]);
    if (value && *value)
      return strcasecmp(value, "false") != 0;
  }
  return false;
}

static void add_places(void) {
  for (int place = 0; omp_get_num_places && place < omp_get_num_places(); place++) {
    int count = omp_get_place_num_procs(place), processors[count + 1];
    omp_get_place_proc_ids(place, processors);
    for (int i = 0; i < count; i++)
      CPU_SET((size_t)processors[i], &chosen);
  }
}

// A program that binds itself in any other way means what it does.
void affinity_start(bool is_late) {
  if (!openmp_binds() || sched_getaffinity(0, sizeof chosen, &chosen) != 0)
    return;
  CPU_OR(&chosen, &chosen, &at_start);
  if (is_late)
    add_places();
}

static bool find_allowed(cpu_set_t *allowed) {
  *allowed = chosen;
  return CPU_COUNT(allowed) || sched_getaffinity(0, sizeof *allowed, allowed) == 0;
}

int affinity_count(void) {
  cpu_set_t allowed;
  return find_allowed(&allowed) ? CPU_COUNT(&allowed) : (int)sysconf(_SC_NPROCESSORS_ONLN);
}

// Linux often queues a new thread behind its creator, where it waits for 5 to 20 ms.
void affinity_place(pthread_t thread) {
  cpu_set_t allowed;
  if (!find_allowed(&allowed))
    return;
  cpu_set_t others = allowed;
  CPU_CLR((size_t)sched_getcpu(), &others);
  pthread_setaffinity_np(thread, sizeof others, &others);
  pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}

// Flux's variables and then Slurm's come last: when another launcher runs in one of their jobs,
// they describe its daemons.
#include "rt/base/ranks.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The first of these variables that holds a number, or `otherwise`. A zero follows each name.
static int first_number(const char *names, int otherwise) {
  for (; *names; names += strlen(names) + 1) {
    const char *text = getenv(names);
    char *end = NULL;
    long number = text ? strtol(text, &end, 10) : -1;
    if (number >= 0 && number <= INT_MAX && end != text && !*end)
      return (int)number;
  }
  return otherwise;
}

int ranks_world(void) {
  return first_number("OMPI_COMM_WORLD_RANK\0PMIX_RANK\0PMI_RANK\0PALS_RANKID\0FLUX_TASK_RANK\0"
                      "SLURM_PROCID\0",
                      0);
}

int ranks_local(void) {
  return first_number("OMPI_COMM_WORLD_LOCAL_RANK\0MPI_LOCALRANKID\0MV2_COMM_WORLD_LOCAL_RANK\0"
                      "PMI_LOCAL_RANK\0PALS_LOCAL_RANKID\0FLUX_TASK_LOCAL_ID\0SLURM_LOCALID\0",
                      0);
}

// list = tasks ["(x" nodes ")"] {"," list}
// Only srun sets this variable, so a batch script's own process counts as alone.
static long slurm_local_size(void) {
  char *text = getenv("SLURM_STEP_TASKS_PER_NODE");
  for (long node = first_number("SLURM_NODEID\0", 0); text;) {
    long tasks = strtol(text, &text, 10);
    long nodes = strncmp(text, "(x", 2) == 0 ? strtol(text + 2, &text, 10) : 1;
    if (nodes < 1 || node < nodes)
      return tasks;
    node -= nodes;
    if ((text = strchr(text, ',')))
      text++;
  }
  return 1;
}

// Flux names only the totals, so this takes the tasks to be spread evenly. Zero without Flux.
static long flux_local_size(void) {
  long nodes = first_number("FLUX_JOB_NNODES\0", 0);
  return nodes ? (first_number("FLUX_JOB_SIZE\0", 0) + nodes - 1) / nodes : 0;
}

int ranks_on_node(void) {
  long size = first_number("OMPI_COMM_WORLD_LOCAL_SIZE\0MPI_LOCALNRANKS\0"
                           "MV2_COMM_WORLD_LOCAL_SIZE\0PMI_LOCAL_SIZE\0PALS_LOCAL_SIZE\0",
                           0);
  if (!size)
    size = flux_local_size();
  if (!size)
    size = slurm_local_size();
  return size > 1 && size <= INT_MAX ? (int)size : 1;
}

int ranks_share(int processors) {
  int size = ranks_on_node();
  return size == 1 ? processors : processors > size ? processors / size : 1;
}

// No launcher binds the first process, which a container's set of processors does confine.
int ranks_share_of_node(void) {
  if (ranks_on_node() == 1)
    return INT_MAX;
  cpu_set_t allowed;
  int processors = sched_getaffinity(1, sizeof allowed, &allowed) == 0
                       ? CPU_COUNT(&allowed)
                       : (int)sysconf(_SC_NPROCESSORS_ONLN);
  int granted = first_number("SLURM_CPUS_ON_NODE\0", 0);
  return ranks_share(granted && granted < processors ? granted : processors);
}

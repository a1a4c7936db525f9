// The runtime is shown a machine of 16 processors, whose /proc and /sys are in the current folder.
//
// RUN: %{in-new-folder}
// RUN: %{for-cpu} %s -Wl,--wrap=fopen,--wrap=sched_getaffinity -o app
// DEFINE: %{threads} = ./app | FileCheck %s -D#THREADS=
// RUN: mkdir -p proc/self sys/fs/cgroup/jobs/one sys/fs/cgroup/cpu,cpuacct/jobs && %{threads}16
// CHECK: {{^}}[[#THREADS]] threads
//
// Version 2: the tightest quota on the way up counts, rounded up.
// RUN: echo 0::/jobs/one > proc/self/cgroup
// RUN: echo max 100000 > sys/fs/cgroup/jobs/one/cpu.max && %{threads}16
// RUN: echo 550000 100000 > sys/fs/cgroup/jobs/one/cpu.max && %{threads}6
// RUN: echo 300000 100000 > sys/fs/cgroup/jobs/cpu.max && %{threads}3
// In a container the root has the quota, whatever the path is.
// RUN: echo 20000 10000 > sys/fs/cgroup/cpu.max && %{threads}2
// RUN: echo 0::/ > proc/self/cgroup && %{threads}2
// RUN: echo 0::/../../elsewhere > proc/self/cgroup && %{threads}2
// RUN: rm sys/fs/cgroup/cpu.max
//
// Version 1.
// RUN: printf '5:cpuset:/jobs\n4:cpu,cpuacct:/jobs\n0::/\n' > proc/self/cgroup
// RUN: cd sys/fs/cgroup/cpu,cpuacct/jobs && echo 100000 > cpu.cfs_period_us && cd %t
// RUN: echo -1 > sys/fs/cgroup/cpu,cpuacct/jobs/cpu.cfs_quota_us && %{threads}16
// RUN: echo 400000 > sys/fs/cgroup/cpu,cpuacct/jobs/cpu.cfs_quota_us && %{threads}4
// RUN: echo 1000 > sys/fs/cgroup/cpu,cpuacct/jobs/cpu.cfs_quota_us && %{threads}1
// RUN: env STENCIL_THREADS=5 %{threads}5

#include "../Inputs/process.h"
#include "../Inputs/sweep.h"

#include <sched.h>

FILE *__real_fopen(const char *path, const char *mode);

FILE *__wrap_fopen(const char *path, const char *mode) {
  return __real_fopen(path + (strstr(path, "cgroup") != NULL), mode);
}

int __wrap_sched_getaffinity(pid_t process, size_t size, cpu_set_t *set) {
  (void)process;
  CPU_ZERO_S(size, set);
  for (int processor = 0; processor < 16; processor++)
    CPU_SET_S(processor, size, set);
  return 0;
}

int main(void) {
  if (!sweep_is_right(LARGE, 3))
    return 1;
  printf("%ld threads\n", count_threads());
}

// Job scripts set OMP_PROC_BIND, and OpenMP then binds the main thread: libomp at its first use,
// and libgomp before main. Our workers still get all that the process started with.
//
// RUN: %{in-new-folder}
// RUN: %{for-cpu} -c %s -o app.o && %{for-cpu} -shared -fPIC -Dmain=run %s -o libapp.so
// RUN: echo 'void team(void) { _Pragma("omp parallel") { volatile int i = 0; } }' > team.c
// RUN: clang -fopenmp app.o team.c -o llvm && gcc -fopenmp app.o team.c -o gnu
// RUN: echo 'void *dlopen(), *dlsym(); int main(void) { \
// RUN:   return ((int (*)(void))dlsym(dlopen("./libapp.so", 2), "run"))(); }' > opener.c
// RUN: gcc -fopenmp -rdynamic opener.c team.c -o late
// RUN: for app in llvm gnu late; do \
// RUN:   ./$app > free && env OMP_PROC_BIND=close OMP_PLACES=threads ./$app | diff free - && \
// RUN:   env OMP_PROC_BIND=true OMP_NUM_THREADS=$(nproc) ./$app | diff free - || exit; done
//
// What it did not start with stays out of reach.
// RUN: first=$(taskset -cp $$ | sed -E 's/.*: ([0-9]+).*/\1/'); \
// RUN:   env OMP_PROC_BIND=close taskset -c $first ./gnu | %{only} ONE
// ONE: 0 workers, on 0 processors

#include <dirent.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 22 };
static float numbers[N];

void team(void);

// Of the threads after the first `skipped`: returns how many, and adds up their processors.
static int survey(int skipped, cpu_set_t *all) {
  int threads = 0;
  DIR *tasks = opendir("/proc/self/task");
  for (struct dirent *task; tasks && (task = readdir(tasks));) {
    cpu_set_t own;
    pid_t id = (pid_t)strtol(task->d_name, NULL, 10);
    if (id && threads++ >= skipped && sched_getaffinity(id, sizeof own, &own) == 0)
      CPU_OR(all, all, &own);
  }
  if (tasks)
    closedir(tasks);
  return threads - skipped;
}

int main(void) {
  cpu_set_t theirs = {0}, ours = {0};
  team();
  int before = survey(0, &theirs);
#pragma stencil
  for (int i = 0; i < N; i++)
    numbers[i] = numbers[i] * 0.5f + 1;
  int workers = survey(before, &ours);
  printf("%d workers, on %d processors\n", workers, CPU_COUNT(&ours));
  return numbers[7] != 1;
}

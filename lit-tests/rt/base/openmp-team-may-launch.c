// Each thread of a team runs a time loop on its own array, and a nest on its share of another.
//
// RUN: %{for-opencl} -fopenmp %s -o %t
// DEFINE: %{run} = env STENCIL_THREADS=3 STENCIL_CACHES=2K,16K STENCIL_REPORT=1
// RUN: %{run} %t 2>&1 | FileCheck %s -DDEVICE=cpu
// RUN: %if pocl %{ %{run} STENCIL_DEVICE=opencl %t 2>&1 | FileCheck %s -DDEVICE=opencl:0 %}
// CHECK-DAG: advance [[DEVICE]] 80 {{.*}}
// CHECK-DAG: gather [[DEVICE]] 16 {{.*}}

enum { TEAM = 4, TASKS = 16, STEPS = 5, N = 1 << 16 };
static int own[TASKS][N], all[TASKS * N];

static void advance(int *array) {
#pragma stencil
  for (int t = 0; t < STEPS; t++)
    for (int i = 0; i < N; i++)
      array[i] = array[i] * 2 + i;
}

static void gather(int *to, const int *from, int task) {
#pragma stencil
  for (int i = 0; i < N; i++)
    to[i * TASKS + task] = from[i] + task;
}

int main(void) {
#pragma omp parallel for num_threads(TEAM) schedule(dynamic)
  for (int task = 0; task < TASKS; task++) {
    advance(own[task]);
    gather(all, own[task], task);
  }
  for (int i = 0; i < TASKS * N; i++)
    if (all[i] != i / TASKS * ((1 << STEPS) - 1) + i % TASKS)
      return 1;
}

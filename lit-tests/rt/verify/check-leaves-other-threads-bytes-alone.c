// Two threads update alternate elements of one array in place, one of them under STENCIL_CHECK.
//
// RUN: %{for-opencl} %s -o %t
// DEFINE: %{checked} = env STENCIL_CHECK=1 STENCIL_REPORT=1
// RUN: %{checked} %t 2>&1 | FileCheck %s -DDEVICE=cpu
// RUN: %if pocl %{ %{checked} STENCIL_DEVICE=opencl %t 2>&1 | FileCheck %s -DDEVICE=opencl:0 %}
// CHECK: update [[DEVICE]] 100 {{.*}}

#include <pthread.h>
#include <stdatomic.h>

enum { N = 1 << 14, ROUNDS = 100 };
static unsigned counts[N];
static atomic_bool done;
static unsigned other_rounds;
char is_mine[N];

static void *update_the_others(void *unused) {
  for (; !done; other_rounds++)
    for (int i = 0; i < N; i++)
      if (!is_mine[i])
        ((volatile unsigned *)counts)[i]++;
  return unused;
}

__attribute__((noinline)) static void update(void) {
#pragma stencil
  for (int i = 0; i < N; i++)
    if (is_mine[i])
      counts[i] += 3;
}

int main(void) {
  for (int i = 0; i < N; i++)
    is_mine[i] = (char)(i * i % 7 < 2);
  pthread_t other;
  if (pthread_create(&other, NULL, update_the_others, NULL) != 0)
    return 2;
  for (int round = 0; round < ROUNDS; round++)
    update();
  done = 1;
  pthread_join(other, NULL);
  for (int i = 0; i < N; i++)
    if (counts[i] != (is_mine[i] ? 3 * ROUNDS : other_rounds))
      return 1;
}

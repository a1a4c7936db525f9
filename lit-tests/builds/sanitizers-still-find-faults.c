// Each nest is launched while it is sound. With its fault, the sanitizer reports it on its line.
//
// RUN: %{in-new-folder}
// RUN: export STENCIL_DEVICE=cpu STENCIL_THREADS=3
// RUN: %{cc} -g -fsanitize=undefined %s -o undefined
// RUN: %{check} --source %s --program undefined
// RUN: ./undefined overflow 2>&1 | FileCheck %s --check-prefix OVERFLOW
// RUN: ./undefined bounds 2>&1 | FileCheck %s --check-prefix BOUNDS
//
// RUN: %{cc} -ftrapv %s -o trapping
// RUN: %{check} --source %s --program trapping
// RUN: not --crash ./trapping overflow
//
// RUN: %{cc} -g -fsanitize=address %s -o address
// RUN: %{check} --source %s --program address
// RUN: not ./address heap 2>&1 | FileCheck %s --check-prefix HEAP
//
// RUN: %{cc} -g -fsanitize=thread %s -o thread
// RUN: %{check} --source %s --program thread
// RUN: not ./thread race 2>&1 | FileCheck %s --check-prefix RACE
//
// RUN: %{cc} -D_FORTIFY_SOURCE=2 %s -o fortified
// RUN: %{check} --source %s --program fortified
// RUN: not --crash ./fortified copy 2>&1 | FileCheck %s --check-prefix COPY
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 200 };
static int table[N][N], *line, copies[N];
static atomic_int has_written;

static void scale(int *to, int factor, int rows, int columns) {
#pragma stencil
  for (int i = 0; i < rows; i++) /* threads */
    for (int j = 0; j < columns; j++)
      // OVERFLOW: .c:[[#@LINE+4]]:{{.*}} signed integer overflow: 39999 * 53689
      // BOUNDS: .c:[[#@LINE+3]]:{{.*}} index 200 out of bounds
      // HEAP: heap-buffer-overflow
      // HEAP: #0 {{.*}}.c:[[#@LINE+1]]:
      to[i * columns + j] = table[i][j] * factor;
}

static void copy(size_t size) {
#pragma stencil
  for (int i = 0; i < N; i++) { /* threads */
    int first = 0;
    // COPY: buffer overflow detected
    memcpy(&first, table[i], size);
    copies[i] = first;
  }
}

// RACE: ThreadSanitizer: data race
static void *write_one(void *unused) {
  table[7][7] = 1;
  atomic_store_explicit(&has_written, 1, memory_order_relaxed);
  return unused;
}

int main(int argc, char **argv) {
  const char *fault = argc > 1 ? argv[1] : "";
  for (int i = 0; i < N * N; i++)
    table[i / N][i % N] = i;
  pthread_t thread;
  pthread_create(&thread, NULL, write_one, NULL);
  while (!atomic_load_explicit(&has_written, memory_order_relaxed))
    ;
  if (strcmp(fault, "race"))
    pthread_join(thread, NULL);

  line = malloc(sizeof table - (strcmp(fault, "heap") ? 0 : sizeof *line));
  int wide = !strcmp(fault, "bounds");
  scale(line, strcmp(fault, "overflow") ? 3 : 53689, N - 9 * wide, N + wide);
  copy(strcmp(fault, "copy") ? sizeof(int) : 2 * sizeof(int));
  printf("%d %d\n", line[N * N / 2], copies[N - 1]);
  free(line);
}

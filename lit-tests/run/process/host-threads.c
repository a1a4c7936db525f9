// Eight threads run the same nest at once, on disjoint column strips of one array.
// RUN: %{compare} %s --targets spirv -pthread
#include "../Inputs/case.h"
#include <pthread.h>
enum { N = 200, STRIP = 37, M = 8 * STRIP };
static int *in, *out;
static long totals[8];
static void *strip(void *arg) {
  long id = (long)arg, total = 0;
  for (int pass = 0; pass < 20; pass++) {
#pragma stencil
    for (int i = 1; i < N; i++) /* parallel */
      for (long j = id * STRIP; j < (id + 1) * STRIP; j++) total += out[i * M + j] += in[(i - 1) * M + j];
  }
  totals[id] = total;
  return NULL;
}
int main(void) {
  pthread_t threads[8];
  in = ints(N * M), out = ints(N * M);
  for (long id = 0; id < 8; id++) pthread_create(&threads[id], NULL, strip, (void *)id);
  for (int id = 0; id < 8; id++) pthread_join(threads[id], NULL);
  DIGEST(out, N * M), DIGEST(totals, 8);
}

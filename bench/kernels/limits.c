// What one core can do at most: rounds of additions and products that do not wait for each other,
// or rounds of a scaled copy between two aligned arrays.
//
//   usage: limits [bytes in both arrays, or 0 for arithmetic] [rounds]
#include "kernel.h"
#include "vectors.h"

#include <string.h>

typedef double Vector __attribute__((vector_size(BYTES)));

// Returns the bytes of all their results.
static double compute(int rounds) {
  enum { CHAINS = 6 };
  Vector sums[CHAINS], products[CHAINS], one = (Vector){0} + 1;
  for (int i = 0; i < CHAINS; i++)
    sums[i] = products[i] = one;
  __asm__("" : "+v"(one));
  for (int round = 0; round < rounds; round++)
#pragma unroll
    for (int i = 0; i < CHAINS; i++) {
      sums[i] += one;
      products[i] *= one;
      __asm__ volatile("" : "+v"(sums[i]), "+v"(products[i]));
    }
  return 2.0 * CHAINS * BYTES * rounds;
}

// Returns the bytes that it has loaded and stored.
static double copy(Vector *grids, size_t count, int rounds) {
  for (int round = 0; round < rounds; round++) {
    const Vector *from = grids + round % 2 * count;
    Vector *to = grids + (1 - round % 2) * count;
    for (size_t i = 0; i < count; i++)
      to[i] = from[i] + from[i];
    __asm__ volatile("" : : "r"(to) : "memory");
  }
  return 2.0 * BYTES * (double)count * rounds;
}

int main(int argc, char **argv) {
  size_t count = (size_t)argument(argc, argv, 1, 0, 0) / BYTES / 2 | 1;
  int rounds = argument(argc, argv, 2, 1, 1000);
  Vector *grids = memset(aligned_alloc(BYTES, 2 * count * BYTES), 0, 2 * count * BYTES);
  double start = seconds_now(), bytes = count > 1 ? copy(grids, count, rounds) : compute(rounds);
  print_seconds_since(start);
  printf("%.0f\n", bytes);
  free(grids);
  return 0;
}

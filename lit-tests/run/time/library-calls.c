// Calls of the C library wait only for the bytes that they touch.
// qemu has a thread of its own, which might read the pipe.
// UNSUPPORTED: aarch64
// RUN: %{compare} %s
// RUN: %{compare} %s -O0
// RUN: %{compare} %s -D_FORTIFY_SOURCE=2 -no-pie -fno-pie
#define _GNU_SOURCE
#include "../Inputs/case.h"
#include <errno.h>
#include <sys/time.h>
#include <time.h>

enum { N = 90, M = 70, STEPS = 60 };
static float *a, *b;
#define SWEEP for (int i = 1; i < N - 1; i++) for (int j = 0; j < M; j++) b[i * M + j] = (a[i * M + j - M] + a[i * M + j + M]) / 2
#define SWAP do { float *c = a; a = b, b = c; } while (0)

KERNEL void logs(FILE *file) {
  char label[40], name[40];
  time_t began = time(NULL);
  struct timespec now;
  struct timeval day;
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    SWEEP; /* tiled threads */
    SWAP;
    a[N / 2 * M] += rand() % 7 + drand48();
    sprintf(name, "%3d%%", t);
    snprintf(label, sizeof label, "step %s", name);
    printf("%-*s %zu %p\n", 12, label, strlen(label), NULL);
    fputs(label, file), fputc('\n', file), fflush(file);
    clock_gettime(CLOCK_MONOTONIC, &now), gettimeofday(&day, NULL);
    if (difftime(time(NULL), began) > 1e6 || clock() < 0) break;
    if (t % 20 == 9) fwrite(a + N / 2 * M, sizeof *a, M, file);
    if (t % 20 == 19) printf("%d\n", memcmp(a + M, b + M, M * sizeof *a) > 0);
  }
}

// The string's end moves at each step.
KERNEL void prints_its_array(int n, char *text) {
#pragma stencil
  for (int t = 0; t < 20; t++) {
    for (int i = 0; i < n; i++) text[i] = i % 50 == 30 + t ? 0 : 'a' + (i + t) % 26; /* threads */
    printf("%s\n", text + 100);
    for (int i = 0; i < n; i++) text[i] ^= 1; /* threads */
    snprintf(text + 200, 9, "%d", t);
    puts(text + 200);
  }
}

static ssize_t peek(void *cookie, const char *text, size_t size) {
  printf("%a\n", a[N / 2 * M]);
  return size;
}

KERNEL void logs_to_own_code(FILE *file) {
#pragma stencil
  for (int t = 0; t < 9; t++) {
    SWEEP; /* threads */
    SWAP;
    fprintf(file, "%d\n", t);
    t % 2 ? fflush(file) : fflush(NULL);
  }
}

// The last error is the call's, although the nest before it runs later.
KERNEL int sets_errno(FILE *closed, int n, double *x) {
#pragma stencil
  for (int t = 0; t < 4; t++) {
    for (int i = 0; i < n; i++) x[i] = sqrt(x[i] - 1) > 0; /* threads */
    fputc('x', closed);
  }
  return errno;
}

int main(void) {
  a = floats(N * M), b = floats(N * M);
  FILE *file = fopen("log", "w");
  AFTER(logs(file), a, N * M);
  fclose(file);
  prints_its_array(opaque(40000), (char *)bytes(40000));
  AFTER(logs_to_own_code(fopencookie(NULL, "w", (cookie_io_functions_t){.write = peek})), a, N * M);
  printf("%d\n", sets_errno(fopen("log", "r"), opaque(9000), doubles(9000)));
}

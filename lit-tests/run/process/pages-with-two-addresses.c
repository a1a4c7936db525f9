// Two mappings of the same pages overlap: within a launch, and between one that waits and the host.
// RUN: %{compare} %s -D_GNU_SOURCE
#include "../Inputs/case.h"
#include <sys/shm.h>
#include <unistd.h>
KERNEL void difference(int n, float *out, const float *in) {
#pragma stencil
  for (int i = 0; i < n - 1; i++) out[i] = in[i + 1] - in[i]; /* serial: a second mapping */
}
KERNEL void echo(int n, float *now, const float *earlier) {
#pragma stencil
  for (int i = 0; i < n; i++) now[i] += 0.5f * earlier[i]; /* serial: a second mapping */
}
// What these two might touch reaches far beyond their arrays.
KERNEL void triangle(int n, int rows, float *out, const float *in) {
#pragma stencil
  for (int i = 0; i < n - 2; i++) /* serial: a second mapping */
    for (long j = i; j < rows; j++) out[j * n + i] = in[j * n + i] + 1;
}
KERNEL void window(int n, int low, int high, float *out, const float *in) {
#pragma stencil
  for (int i = 0; i < n; i++) /* serial: a second mapping */
    if (i >= low && i < high) out[i - low] = in[i - low] + 1;
}
KERNEL void by_rows(int count, int n, float **out, const float *in) {
#pragma stencil
  for (int i = 0; i < count; i++) /* serial: a second mapping */
    for (int j = 0; j < n; j++) out[i][j] = in[j] + i;
}
KERNEL void stripes(int count, int n, float *out, const float *in) {
#pragma stencil
  for (int i = 0; i < count; i++) /* serial: a second mapping */
    for (int j = 0; j < n - 1; j++) out[i * n + j] = in[j] + i;
}
KERNEL void apart(int n, float *out, const float *in) {
#pragma stencil
  for (int i = 0; i < n; i++) out[i] = 2 * in[i]; /* parallel */
}
KERNEL void forced(int n, float *a, float *b, const float *force, float *same) {
#pragma stencil
  for (int t = 0; t < 6; t++) {
    for (int i = 1; i < n - 1; i++) b[i] = 0.5f * (a[i - 1] + a[i + 1]) + force[i]; /* parallel */
    float *swap = a;
    a = b, b = swap;
    same[n / 2] = t;
  }
}
KERNEL void from_a_file(int n, float *a, float *b, const float *force) {
#pragma stencil
  for (int t = 0; t < 6; t++) {
    for (int i = 1; i < n - 1; i++) b[i] = 0.5f * (a[i - 1] + a[i + 1]) + force[i]; /* tiled */
    float *swap = a;
    a = b, b = swap;
  }
}
static float *map(void *place, int n, int protection, int file) {
  return mmap(place, n * sizeof(float), protection, MAP_SHARED | (place ? MAP_FIXED : 0), file, 0);
}
static void fill(float *p, int n) { while (n--) p[n] = noise(); }
int main(void) {
  for (int n = opaque(1 << 19); n >= 1 << 12; n >>= 7) {
    int file = memfd_create("samples", 0), writable = PROT_READ | PROT_WRITE;
    if (ftruncate(file, n * sizeof(float))) return 1;
    // The same addresses are private memory at first.
    float *ring = mmap(0, 2 * n * sizeof(float), writable, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    fill(ring, 2 * n);
    AFTER(echo(n / 2, ring, ring + n - 3), ring, n);
    map(ring, n, writable, file), map(ring + n, n, writable, file);
    fill(ring, n);
    AFTER(echo(n / 2, ring, ring + n - 3), ring, n);
    float *in = map(0, n, PROT_READ, file), *a = floats(n), *b = floats(n);
    AFTER(difference(n, ring, in), ring, n);
    AFTER(triangle(n / 8, 8, ring + 2, in), ring, n);
    AFTER(window(40 * n, 9 * n, 10 * n - 2, ring + 2, in), ring, n);
    AFTER(apart(n / 2, ring, in + n / 2), ring, n);
    AFTER(forced(n, a, b, in, ring), a, n);
    // Only one row is shared, and it is neither the first, the last nor half way.
    float *sheet = mmap(0, 9 * n * sizeof(float), writable, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    float *rows[] = {sheet, map(sheet + 2 * n, n, writable, file), sheet + 3 * n, sheet + 8 * n};
    AFTER(by_rows(opaque(4), n - 2, (rows[1] += 2, rows), in), ring, n);
    float *even[9];
    for (int i = 0; i < 9; i++) even[i] = sheet + i * n;
    AFTER(by_rows(opaque(9), n - 2, even, in + 1), ring, n);
    // Evenly spaced rows need not start their pages.
    for (int i = 0; i < 9; i++) even[i] += 2;
    AFTER(by_rows(opaque(9), n - 2, even, in), ring, n);
    // Only a part of one array is shared, away from its ends and its middle.
    AFTER(stripes(opaque(9), n, sheet, in + 1), ring, n);
    munmap(sheet, 9 * n * sizeof(float));
    munmap(ring, 2 * n * sizeof(float));
    AFTER(from_a_file(n, a, b, in), a, n);

    int segment = shmget(IPC_PRIVATE, n * sizeof(float), 0600);
    float *first = shmat(segment, 0, 0), *second = shmat(segment, 0, 0);
    shmctl(segment, IPC_RMID, 0);
    fill(first, n);
    AFTER(echo(n - 3, first + 3, second), first, n);
  }
}

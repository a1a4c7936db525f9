// A little of all that makes the runtime allocate, in a function that returns a hash of its
// results. It may run on several threads at once. With tiny STENCIL_CACHES its steps are tiled.
#include <stdint.h>
#include <string.h>

enum { N = 48, STEPS = 4, BINS = 16 };

struct work {
  double a[N][N], b[N][N], flux[N][N], cells[2 * N * N], line[N], trace[STEPS];
  double *rows[N];
  int order[N * N], bins[BINS];
};

static void start(struct work *w) {
  memset(w, 0, sizeof *w);
  for (int i = 0; i < N; i++)
    w->rows[i] = w->cells + (i * 5 % N) * 2 * N + i % 7;
  for (int i = 0; i < N * N; i++) {
    w->a[i / N][i % N] = i * i % 31;
    w->order[i] = i * 5 % (N * N);
  }
}

static void take_steps(double (*a)[N], double (*b)[N], double (*flux)[N], double *trace) {
#pragma stencil scratch(flux[0 : N][0 : N])
  for (int t = 0; t < STEPS; t++) {
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        flux[i][j] = a[i][j] - a[(i + 1) % N][j];
    for (int i = 1; i < N; i++)
      for (int j = 0; j < N; j++)
        b[i][j] = a[i][j] + flux[i - 1][j] - flux[i][j];
    memcpy(a, b, sizeof(double[N][N]));
    trace[t] = a[5][5];
    a[7][7] += t;
  }
}

static void use_rows(double **rows, double (*a)[N], double *line) {
#pragma stencil
  {
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        if (a[i][j] > 3)
          rows[i][j] += a[i][j];
    for (int i = 0; i < N; i++) {
      for (int j = 0; j < N; j++)
        line[j] = rows[i][j];
      for (int j = 0; j < N; j++)
        a[i][j] = line[N - 1 - j];
    }
    for (int i = 1; i < N; i++)
      for (int j = 1; j < N; j++)
        a[i][j] = (a[i - 1][j] + a[i][j - 1]) / 2 + a[i][j];
  }
}

// The sum is of integers, so exact in any order.
static double reduce(const double *from, double *to, const int *order, int *bins) {
  double sum = 0;
#pragma stencil independent reduction(+ : sum)
  {
    for (int i = 0; i < N * N; i++)
      to[order[i]] = from[i];
    for (int i = 0; i < N * N; i++)
      sum += (int)to[i];
  }
#pragma stencil
  for (int i = 0; i < N * N; i++)
    bins[(int)to[i] & (BINS - 1)]++;
  return sum;
}

static uint64_t mix(uint64_t hash, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    hash = hash * 31 + ((const unsigned char *)bytes)[i];
  return hash;
}

uint64_t WORKLOAD(void) {
  struct work w;
  uint64_t hash = 0;
  uint64_t (*volatile unseen_mix)(uint64_t, const void *, size_t) = mix;
  start(&w);
#pragma stencil enter data(w.a, w.b, w.flux, w.trace)
  take_steps(w.a, w.b, w.flux, w.trace);
#pragma stencil host(read : w.a[0 : N][3])
  for (int i = 0; i < N; i++)
    hash = unseen_mix(hash, &w.a[i][3], sizeof(double));
#pragma stencil data(w.rows[0 : N][0 : N])
  {
    use_rows(w.rows, w.a, w.line);
    hash = unseen_mix(hash, "", 1);
    hash += (uint64_t)reduce(w.a[0], w.b[0], w.order, w.bins);
  }
#pragma stencil exit data(w.a, w.b, w.flux, w.trace)
  memset(w.flux, 0, sizeof w.flux);
  memset((void *)w.rows, 0, sizeof w.rows);
  return mix(hash, &w, sizeof w);
}

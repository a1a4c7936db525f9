// A point may follow a list or a tree anywhere, if nothing that it finds can be what the nest writes.
// RUN: %{compare} %s
#include "../Inputs/case.h"
typedef struct Particle { double x, density; int next; struct Particle *link; } Particle;
KERNEL void other_member(int n, Particle *p, const int *head) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    double sum = 0;
    for (int j = head[i % 50]; j >= 0; j = p[j].next) sum += p[j].x - p[i].x;
    p[i].density = sum;
  }
}
KERNEL void other_type(int n, float *out, Particle *const *first) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    double sum = 0;
    for (const Particle *q = first[i % 50]; q; q = q->link) sum += q->x * i;
    out[i] = sum;
  }
}
KERNEL void restricted(int n, double *restrict out, const double *x, const double *limit, const int *child) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    int node = 0;
    while (child[node]) node = child[node] + (x[i] > limit[node]);
    out[i] = limit[node];
  }
}
KERNEL void same_member(int n, Particle *p, const int *head) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    int j = head[i % 50];
    while (p[j].next > i) j = p[j].next;
    p[i].x += 0.5 * p[j].x; /* warning: depends on values that the loop computes */
  }
}
int main(void) {
  int n = opaque(2000), *head = ints(50), *child = ints(63);
  Particle *p = allocate(n * sizeof *p), **first = allocate(50 * sizeof *first);
  for (int i = 0; i < 50; i++) head[i] = -1, first[i] = NULL;
  for (int i = 0; i < n; i++) {
    p[i].x = noise(), p[i].next = head[i % 50], p[i].link = first[i % 50];
    head[i % 50] = i, first[i % 50] = &p[i];
  }
  for (int i = 0; i < 63; i++) child[i] = i < 31 ? 2 * i + 1 : 0;
  float *sums = floats(n);
  double *out = doubles(n);
  AFTER(other_type(n, sums, first), sums, n);
  AFTER(restricted(n, out, doubles(n), doubles(63), child), out, n);
  other_member(n, p, head);
  same_member(n, p, head);
  for (int i = 0; i < n; i++) out[i] = p[i].x + p[i].density;
  DIGEST(out, n);
}

// The time loop reaches its nests through functions of the same file.
// transfers: 400000
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
struct tank { int n; double *h, *v; };
void push(struct tank *s) {
  for (int i = 1; i < s->n; i++) /* tiled */
    for (int j = 0; j < s->n; j++) s->v[i * s->n + j] -= 0.2 * (s->h[i * s->n + j] - s->h[(i - 1) * s->n + j]);
}
static void fill(struct tank *s) {
#pragma stencil
  for (int i = 0; i < s->n - 1; i++) /* tiled */
    for (int j = 0; j < s->n; j++) s->h[i * s->n + j] -= 0.2 * (s->v[(i + 1) * s->n + j] - s->v[i * s->n + j]);
}
int main(void) {
  struct tank s = {opaque(100), doubles(10000), doubles(10000)};
#pragma stencil
  for (int t = 0; t < 80; t++) push(&s), fill(&s);
  DIGEST(s.h, 10000), DIGEST(s.v, 10000);
}

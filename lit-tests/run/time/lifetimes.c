// Memory that a waiting launch uses is not reused before the launch has run.
// RUN: %{compare} %s --targets spirv
// RUN: %{compare} %s --targets none -O0 -g
// RUN: %{compare} %s --targets none -O1 %if !aarch64 %{ -fsanitize=address %}
#include "../Inputs/case.h"
#include <alloca.h>
enum { N = 3000 };
struct line { double at[N]; };
struct pair { double x, y; };
struct __attribute__((packed)) flags { unsigned low : 12, high : 12; };

static void blur(double *to, const double *from) {
  for (int i = 1; i < N - 1; i++) to[i] = (from[i - 1] + from[i] + from[i + 1]) / 3; /* tiled */
}
static void through(double *u, double *work) { work[0] = work[N - 1] = 1, blur(work, u), blur(u, work); }
KERNEL void scribble(void) {
  char junk[3 * sizeof(struct line)];
  memset(junk, 0x55, sizeof junk);
  __asm__ volatile("" : : "r"(junk) : "memory");
}
KERNEL void on_the_stack(double *u) { double work[N]; through(u, work); }
KERNEL void in_a_vla(double *u, int n) { double work[n]; through(u, work); }
KERNEL void in_alloca(double *u, int n) { through(u, alloca(n * sizeof *u)); }
// The optimiser gives this array a fixed size, and so a place in the frame itself.
KERNEL static void in_a_constant_vla(double *u, int n) { double work[n]; through(u, work); }
static void in_fixed_alloca(double *u) { through(u, alloca(N * sizeof *u)); }
static void in_a_literal(double *u) { through(u, (double[N]){0}); }
KERNEL void takes(struct line copy, double *u) { blur(u, copy.at), blur(copy.at, u); }
KERNEL struct line gives(const double *u) {
  struct line made = {{0}};
  blur(made.at, u);
  return made;
}
KERNEL struct pair two(const struct pair *p) { return *p; }
static void fetch(double *to, const double *from) { *to = *from * 2; }
KERNEL void into_a_local(double *u) { double x; fetch(&x, u + 9), fetch(u + 11, &x); }
KERNEL void frames(double *u, struct line *line, int n) {
#pragma stencil
  for (int t = 0; t < 3; t++) {
    on_the_stack(u), in_a_vla(u, n), in_alloca(u, n), in_fixed_alloca(u), in_a_literal(u);
    in_a_constant_vla(u, N), on_the_stack(u);
    through(line->at, u), takes(*line, u), into_a_local(u), on_the_stack(u);
    *line = gives(u);
    through(u, line->at), u[5] = two((struct pair *)u + 4).y;
    scribble();
  }
}
KERNEL void scopes(double *u, int n) {
#pragma stencil
  for (int t = 0; t < 4; t++) {
    { double work[N]; through(u, work); }
    { double other[N] = {0}; other[t] = 1, u[t + 1] += other[2]; }
    { double work[n + t]; through(u, work); if (t == 1) continue; }
    { double other[n]; memset(other, 0, sizeof other), u[t + 2] += other[t + 5]; }
  }
}
KERNEL void heap(double *u) {
  double *kept = NULL;
#pragma stencil
  for (int t = 0; t < 4; t++) {
    double *work = malloc(N * sizeof *work);
    through(u, work), free(work);
    kept = realloc(kept, (N + 20000 * t) * sizeof *kept);
    through(u, kept);
  }
  free(kept);
}
KERNEL void bit_fields(double *u, double *v, struct flags *flags) {
#pragma stencil
  for (int t = 0; t < 4; t++) through(u, v), u[7] += flags->high, flags->low = u[20] * 100;
}
int main(void) {
  double *u = doubles(N);
  struct flags *flags = (struct flags *)bytes(sizeof *flags);
  struct line *line = (struct line *)doubles(N);
  AFTER(frames(u, line, opaque(N)), u, N), DIGEST(line, 1);
  AFTER(scopes(u, opaque(N)), u, N);
  AFTER(heap(u), u, N);
  AFTER(bit_fields(u, line->at, flags), u, N), DIGEST(flags, 1);
}

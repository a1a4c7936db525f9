// Bounds and bases in globals and nested structs, arrays of structs, and fields that share a block.
// RUN: %{compare} %s --targets spirv
// RUN: %{compare} %s --targets spirv -fno-strict-aliasing -fPIC -DADJACENT
#include "../Inputs/case.h"

typedef struct { uint8_t r, g, b; } rgb;
typedef struct { double rho; float u, v; char solid; } cell;
typedef struct { int width, height, channels; size_t step; uint8_t *data; } picture;
struct level { struct { int lo[2], hi[2]; } box; int pitch; double *field[3]; };
struct samples { int count; float value[]; };
int NX, NY, *Label;
double *Old, *New, Dt = 0.1;

KERNEL void all_global(void) {
  static int i, j;
  static double laplacian;
#pragma stencil
  for (i = 1; i < NY - 1; i++) /* parallel */
    for (j = 1; j < NX - 1; j++) {
      laplacian = Old[(i - 1) * NX + j] + Old[(i + 1) * NX + j] - 2 * Old[i * NX + j];
      New[i * NX + j] = Old[i * NX + j] + Dt * laplacian;
      Label[i * NX + j] = laplacian > 0;
    }
  printf("%d %d %a\n", i, j, laplacian);
}
KERNEL void bytes_may_alias_the_header(picture *dst, const picture *src) {
#pragma stencil
  for (int y = 0; y < src->height; y++) /* parallel */
    for (int x = 1; x < src->width; x++)
      for (int c = 0; c < src->channels; c++)
        dst->data[y * dst->step + x * dst->channels + c] =
            abs(src->data[y * src->step + x * src->channels + c] - src->data[y * src->step + (x - 1) * src->channels + c]);
}
KERNEL void nested(struct level *levels, int l, int to) {
#pragma stencil
  for (int i = levels[l].box.lo[0]; i <= levels[l].box.hi[0]; i++) /* parallel */
    for (int j = levels[l].box.lo[1]; j <= levels[l].box.hi[1]; j++)
      levels[l].field[to][i * levels[l].pitch + j] += levels[l].field[1 - to][(i - 1) * levels[l].pitch + j + 1];
}
KERNEL void whole_pixels(int n, int m, rgb *out, const rgb *in) {
#pragma stencil
  for (int y = 0; y < n; y++) /* parallel */
    for (int x = 0; x < m; x++) out[x * n + n - 1 - y] = in[y * m + x];
}
KERNEL void other_member_in_place(int n, int m, cell *c) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* parallel */
    for (int j = 1; j < m - 1; j++) {
      cell *p = &c[i * m + j], east = {p[1].rho};
      p->u = p->solid ? 0 : east.rho - p[-1].rho;
      p->v -= p[m].rho - p[-m].rho;
    }
}
KERNEL void fields_in_one_block(int n, int m, double *work) {
  double *h = work, *u = work + n * m, *v = u + n * m;
#pragma stencil
  for (int i = 1; i < n; i++) /* parallel */
    for (int j = 1; j < m; j++) h[i * m + j] -= u[i * m + j] - u[i * m + j - 1] + v[i * m + j] - v[(i - 1) * m + j];
}
KERNEL void interleaved(int n, int m, int fields, int to, double *q) {
#pragma stencil
  for (int i = 1; i < n; i++) /* parallel */
    for (int j = 1; j < m; j++) q[(i * m + j) * fields + to] = q[((i - 1) * m + j) * fields] - q[(i * m + j - 1) * fields];
}
KERNEL void time_levels(int n, int m, double u[3][n][m]) {
#pragma stencil
  for (int t = 0; t < 4; t++)
    for (int i = 1; i < n - 1; i++) /* parallel */
      for (int j = 0; j < m; j++)
        u[(t + 2) % 3][i][j] = u[(t + 1) % 3][i - 1][j] + u[(t + 1) % 3][i + 1][j] - u[t % 3][i][j];
}
KERNEL void flexible_member(struct samples *s) {
#pragma stencil
  for (int i = 0; i < s->count; i++) s->value[i] += i; /* parallel */
}
KERNEL void bound_inside_the_output(int *a, const int *count) {
#pragma stencil
  for (int i = 0; i < *count; i++) a[i] = 9; /* serial: overlap */
}
KERNEL void scale_by_own_element(int n, double *a, const double *pivot) {
#pragma stencil
  for (int i = 0; i < n; i++) a[i] /= *pivot; /* serial: overlap */
}
int main(void) {
  static const int sizes[][2] = {{47, 62}, {4, 3}};
  for (int k = 0; k < 2; k++) {
    int n = NY = sizes[k][0], m = NX = sizes[k][1], size = n * m;
    Old = doubles(size), New = doubles(size), Label = ints(size);
    picture in = {m, n, 3, 3 * m, bytes(3 * size)}, out = {m, n, 4, 4 * m + 3, bytes(4 * size + 3 * n)};
    struct level levels[2] = {[1] = {{{1, 0}, {n - 1, m - 2}}, m, {Old, New}}};
    struct samples *s = (void *)floats(size + 1);
    double *work = doubles(3 * size);
    cell *c = allocate(size * sizeof *c);
    for (int i = 0; i < size; i++) c[i].rho = noise(), c[i].solid = i % 7 == 0;
    s->count = size;
    AFTER(all_global(), New, size), DIGEST(Label, size);
    AFTER(bytes_may_alias_the_header(&out, &in), out.data, 4 * size + 3 * n);
    AFTER(nested(levels, 1, k), k ? New : Old, size);
    AFTER(whole_pixels(n, m, (rgb *)out.data, (rgb *)in.data), out.data, 4 * size);
    AFTER(other_member_in_place(n, m, c), c, size);
    AFTER(fields_in_one_block(n, m, work), work, 3 * size);
    AFTER(interleaved(n, m, 3, k + 1, work), work, 3 * size);
    AFTER(time_levels(n, m, (void *)work), work, 3 * size);
    AFTER(flexible_member(s), s->value, size);
    AFTER((Label[5] = size, bound_inside_the_output(Label, Label + 5)), Label, size);
    AFTER(scale_by_own_element(size, Old, Old + size / 2), Old, size);
  }
}

// RUN: %{stage}=stencil-describe | FileCheck %s

// CHECK-LABEL: nest in flat
// CHECK: read float of array 0 in loop 1: in + 4*w*i0 + 4*i1{{$}}
// CHECK-NEXT: write float of array 1 in loop 1: 4*w + out + 4*w*i0 + 4*i1{{$}}
void flat(int h, int w, const float *in, float *out) {
#pragma stencil
  for (int y = 1; y < h - 1; y++)
    for (int x = 0; x < w; x++)
      out[y * w + x] = in[(y - 1) * w + x];
}

// CHECK-LABEL: nest in bumped
// CHECK: read double of array 0 in loop 0: from + 16*i0{{$}}
// CHECK-NEXT: write double of array 1 in loop 0: to + 8*i0{{$}}
void bumped(int n, const double *from, double *to) {
#pragma stencil
  while (n--) {
    *to++ = *from;
    from += 2;
  }
}

// CHECK-LABEL: nest in rows
// CHECK: read ptr of array 0 {{.*}}: grid + 8*i0, frozen
// CHECK-NEXT: write float of array 1 in loop 1: [grid + 8*i0] + 4*i1, row by probe 0
// CHECK-NEXT: probe 0: over i0, reads memory
void rows(int h, int w, float **grid) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      grid[y][x] = 0;
}

// CHECK-LABEL: nest in gathered
// CHECK: index + 4*i0, frozen
// CHECK-NEXT: in + 4*[index + 4*i0], term by probe 0
void gathered(int n, const int *index, const float *in, float *out) {
#pragma stencil
  for (int i = 0; i < n; i++)
    out[i] = in[index[i]];
}

// CHECK-LABEL: nest in looked_up
// CHECK: table + 4*[in + i0], term from 0 to 255
void looked_up(int n, const unsigned char *in, const float *table, float *out) {
#pragma stencil
  for (int i = 0; i < n; i++)
    out[i] = table[in[i]];
}

// CHECK-LABEL: nest in may_wrap
// CHECK: a + 4*shift + 4*i0, fits u32
void may_wrap(unsigned n, unsigned shift, float *a) {
#pragma stencil
  for (unsigned i = 0; i < n; i++)
    a[i + shift] = 0;
}

// CHECK-LABEL: nest in guarded
// CHECK: in + 4*i0 - 4, guard by probe 0, conditional
// CHECK: probe 0: over i0{{$}}
void guarded(int n, const float *in, float *out) {
#pragma stencil
  for (int i = 0; i < n; i++)
    if (i > 0)
      out[i] = in[i - 1];
}

// A short inner loop is unrolled.
// CHECK-LABEL: nest in window
// CHECK-NOT: loop 1
// CHECK: in + 4*i0 - 4
// CHECK-NEXT: in + 4*i0{{$}}
// CHECK-NEXT: in + 4*i0 + 4
void window(int n, const float *in, float *out) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = -1; k <= 1; k++)
      sum += in[i + k];
    out[i] = sum;
  }
}

// The block where the two stores join starts with the record of a variable.
// RUN: %{stencil} -fplugin-arg-stencil-targets=none -O1 -g -c %s -Rpass=stencil -o %t.o 2>&1 | FileCheck %s
// CHECK: remark:
static long at(long row, long pitch) {
  return row * pitch;
}

void pick(int n, int pitch, long *out, long *other, const long *in) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    if (in[at(i, pitch)] > in[at(i, pitch) + 1]) {
      out[at(i, pitch)] = 1;
      other[i] = 2;
    } else {
      other[i] = 3;
      out[at(i, pitch)] = in[i];
    }
    other[n + i] = at(i, pitch);
  }
}

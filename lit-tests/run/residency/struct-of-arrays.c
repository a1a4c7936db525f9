// Arrays of 40,000 bytes inside one struct, with its scalars between them, a copy and a probe.
// RUN: %{compare} %s --targets spirv
// RUN: %{crosses} 90000 130000
#include "../Inputs/case.h"
enum { N = 5000 };
struct state { double h[N], time, v[N], probe, old[N]; } s;
int main(void) {
  memcpy(s.h, doubles(N), sizeof s.h);
#pragma stencil
  for (int t = 0; t < 40; t++) {
    for (int i = 1; i < N; i++) s.v[i] -= 0.1 * (s.h[i] - s.h[i - 1]) + s.time; /* parallel */
    for (int i = 0; i < N - 1; i++) s.h[i] -= 0.1 * (s.v[i + 1] - s.v[i]); /* parallel */
    memcpy(s.old, s.h, sizeof s.h);
    if (t % 16 == 15) memset(s.v, 0, sizeof s.v);
    s.time += 1e-3;
    s.probe += s.old[t * 7];
  }
  digest("s", &s, sizeof s);
}

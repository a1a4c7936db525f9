// Containers, destructors and exceptions in a time loop see current data.
// RUN: %{compare} %s --targets none -g
#include <cstdio>
#include <numeric>
#include <vector>
enum { N = 4000 };
using Line = std::vector<double>;

static void blur(double *to, const double *from) {
  for (int i = 1; i < N - 1; i++) to[i] = (from[i - 1] + from[i] + from[i + 1]) / 3; /* tiled */
}
struct Probe {
  const Line &line;
  ~Probe() { std::printf("%a\n", line[5]); }
};
struct Finisher {
  double *line, *work;
  ~Finisher() { work[0] = work[N - 1] = 0, blur(work, line), blur(line, work); }
};
__attribute__((noinline)) void may_throw(Line &line, int t) {
  Finisher finisher{line.data(), static_cast<double *>(__builtin_alloca(line.size() * sizeof(double)))};
  if (t % 2) throw t;
}
int main() {
  Line a(N), b(N);
  for (int i = 0; i < N; i++) a[i] = i * i % 17;
  try {
    Probe probe{a};
#pragma stencil
    for (int t = 0;; t++) {
      blur(b.data(), a.data()), a.swap(b), a[9] += t;
      if (t % 9 == 8) {
        Line copy = a;
        blur(copy.data(), a.data()), blur(a.data(), copy.data());
      }
      if (t % 5 == 4) try { may_throw(a, t); } catch (int) {}
      if (t == 27) throw t;
    }
  } catch (int) {}
  std::printf("%a\n", std::accumulate(a.begin(), a.end(), 0.0));
}

// DEFINE: %{flags} =
// DEFINE: %{same} = clang %{flags} -c %s -o %t.o && mv %t.o %t.plain.o \
// DEFINE:   && %{stencil} %{flags} -c %s -o %t.o && cmp %t.plain.o %t.o
// RUN: %{same}
// REDEFINE: %{flags} = -O2
// RUN: %{same}
// REDEFINE: %{flags} = -O2 -g -gno-column-info
// RUN: %{same}
// REDEFINE: %{flags} = -O1 -fsanitize=address,undefined -fno-sanitize-address-use-after-scope
// RUN: %{same}
// REDEFINE: %{flags} = -O2 -fopenmp
// RUN: %{same}
// REDEFINE: %{flags} = -O2 -fprofile-instr-generate -fcoverage-mapping
// RUN: %{same}
// REDEFINE: %{flags} = -O2 -S -emit-llvm -Wno-unused-command-line-argument
// RUN: %{same}
// REDEFINE: %{flags} = -O2 --coverage
// RUN: %{same}
// REDEFINE: %{flags} = -O2 -x c++
// RUN: %{same}

// Neither this #pragma stencil in a comment nor the one in a string counts.
const char *text = "#pragma stencil";

void use(double *);

static double sum(int n, const double *a) {
  double s = 0;
#pragma omp parallel for reduction(+ : s)
  for (int i = 0; i < n; i++)
    s += a[i];
  return s;
}

double f(int n, double *a) {
  for (int i = 1; i < n; i++) {
    double window[3] = {a[i - 1], a[i], a[i + 1]};
    if (window[0] < 0)
      break;
    use(window);
  }
  return sum(n, a);
}

// The library's own streams let launches wait, and one with the program's code in it does not.
// qemu has a thread of its own, which might read the pipe.
// UNSUPPORTED: aarch64
// RUN: %{compare} %s
// RUN: %{compare} %s -O0
#include "../Inputs/case.h"
#include <chrono>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>

enum { N = 90, M = 70 };
static double *a, *b;
#define SWEEP for (int i = 1; i < N - 1; i++) for (int j = 0; j < M; j++) b[i * M + j] = (a[i * M + j - M] + a[i * M + j + M]) / 2

KERNEL void logs(std::ostream &file, std::ostream &text) {
#pragma stencil
  for (int t = 0; t < 40; t++) {
    SWEEP; /* tiled threads */
    double *c = a; a = b, b = c;
    std::chrono::steady_clock::now();
    std::cout << "step " << std::setw(4) << t << ' ' << std::scientific << 0.1 * t << std::endl;
    std::cerr << "";
    file << t << '\n' << std::flush;
    text << t;
    if (t == 25) file.write((const char *)(a + 9 * M), M * sizeof *a);
  }
}

struct Peeker : std::streambuf {
  int overflow(int letter) override { return printf("%a\n", a[N / 2 * M]), letter; }
  int sync() override { return overflow(0); }
};
struct Facet : std::num_put<char> {
  iter_type do_put(iter_type out, std::ios_base &ios, char fill, long) const override {
    return std::num_put<char>::do_put(out, ios, fill, a[N / 2 * M]);
  }
};

KERNEL void logs_to_own_code(std::ostream &out) {
#pragma stencil
  for (int t = 0; t < 6; t++) {
    SWEEP; /* threads */
    double *c = a; a = b, b = c;
    out << t;
  }
}

int main() {
  a = doubles(N * M), b = doubles(N * M);
  std::ofstream file("log");
  std::ostringstream text;
  AFTER(logs(file, text), a, N * M);
  Peeker peeker;
  std::ostream own(&peeker);
  logs_to_own_code(own);
  text.tie(&own);
  logs_to_own_code(text);
  file.imbue(std::locale(std::locale::classic(), new Facet));
  logs_to_own_code(file);
  puts(text.str().c_str());
}

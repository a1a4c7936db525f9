// RUN: %{stencil} -fsyntax-only -Xclang -verify %s
// RUN: %{stencil} -fsyntax-only -Xclang -verify -x c++ %s
// RUN: %{stencil} -fsyntax-only -Werror -Wno-pass-failed %s
//
// -E prints them as plain clang does, and the warnings come when its output is compiled.
// RUN: clang -E -C %s -o %t.plain.i
// RUN: %{stencil} -E -C -Werror %s -o %t.i
// RUN: diff %t.plain.i %t.i
// RUN: %{stencil} -fsyntax-only -fno-caret-diagnostics %t.i 2>&1 | grep 'did you mean' | count 14

// clang-format off
#define LOUD _Pragma("STENCIL approx")
#define SAME(x) x

void near_misses(void) {
#pragma STENCIL // expected-warning {{'#pragma STENCIL' is ignored; did you mean '#pragma stencil'?}}
#pragma Stencil tile(8) // expected-warning {{'#pragma Stencil' is ignored}}
#pragma stencils // expected-warning {{'#pragma stencils' is ignored}}
#pragma stensil // expected-warning {{'#pragma stensil' is ignored}}
#pragma /* swapped */ stenicl // expected-warning {{'#pragma stenicl' is ignored}}
#pragma stencil_data(a) // expected-warning {{did you mean '#pragma stencil data'?}}
#pragma STENCIL_ENTER_DATA(a) // expected-warning {{did you mean '#pragma stencil enter data'?}}
#pragma stencil_loop // expected-warning {{did you mean '#pragma stencil'?}}
#pragma clang stencil // expected-warning {{'#pragma clang stencil' is ignored; did you mean '#pragma stencil'?}}
#pragma omp stencil // expected-warning {{'#pragma omp stencil' is ignored}}
#pragma GCC Stencil // expected-warning {{'#pragma GCC Stencil' is ignored}}
  _Pragma("omp stencil") // expected-warning {{'#pragma omp stencil' is ignored}}
  LOUD // expected-warning {{'#pragma STENCIL' is ignored}}
  SAME(_Pragma("stencel")) // expected-warning {{'#pragma stencel' is ignored}}
}

typedef int stencils;
void stencil(void);
#pragma weak stencil
#pragma mark stencil
#pragma pencil independent
#pragma scop
#pragma omp simd
#pragma
#pragma omp
stencils on_the_next_line;
#if 0
#pragma STENCIL
#endif

// libclc's gamma functions are hundreds of ULP out, so only an OpenCL driver's are used.
//
// RUN: %{same-bits} %s %t --ulps 16 --targets %if spirv %{ spirv %} %else %{ none %}
// RUN: not %{build-image} nvptx,amdgpu:gfx942 %t.ll %t | FileCheck %s
// CHECK-COUNT-2: refused: it calls 'tgamma', which libclc does not compute accurately
#include <math.h>

double gamma_double(double x) { return tgamma(x); }
float gamma_float(float x) { return tgammaf(x); }
// OpenCL sets no bound near the zeros of lgamma.
double log_gamma_double(double x) { return lgamma(x > 3 && x < 1e30 ? x : 3); }
float log_gamma_float(float x) { return lgammaf(x > 3 && x < 1e30f ? x : 3); }

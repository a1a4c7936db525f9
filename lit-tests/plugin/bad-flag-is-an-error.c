// RUN: not %{stencil} -fsyntax-only %s -fplugin-arg-stencil-fast -fplugin-arg-stencil-strict=1 \
// RUN:   -fplugin-arg-stencil-dump -fplugin-arg-stencil-targets= \
// RUN:   -fplugin-arg-stencil-vectors=sse -fplugin-arg-stencil-functions=f,,g \
// RUN:   '-fplugin-arg-stencil-functions=[a' "-fplugin-arg-stencil-functions='*'" \
// RUN:   -fplugin-arg-stencil-targets=bogus 2>&1 | FileCheck %s --implicit-check-not=warning

// CHECK: error: invalid flag '-fplugin-arg-stencil-fast': expected 'targets=LIST', 'vectors=LEVEL', 'dump=DIR', 'strict', 'functions=GLOB,...' or 'survey'
// CHECK: error: invalid flag '-fplugin-arg-stencil-strict=1': expected
// CHECK: error: invalid flag '-fplugin-arg-stencil-dump': expected a directory
// CHECK: error: invalid flag '-fplugin-arg-stencil-targets=': expected a list
// CHECK: error: invalid flag '-fplugin-arg-stencil-vectors=sse': expected 'vectors=baseline',
// CHECK: error: invalid flag '-fplugin-arg-stencil-functions=f,,g': expected names
// CHECK: error: invalid flag '-fplugin-arg-stencil-functions=[a': invalid glob pattern
// CHECK: error: invalid flag '-fplugin-arg-stencil-functions='*'': expected names without quotes
// CHECK: error: invalid flag '-fplugin-arg-stencil-targets=bogus': {{.*}}bogus
void f(void) {
#pragma stencil
  {}
}

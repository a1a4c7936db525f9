// gdb stops on a line of a nest, within its kernel, and unwinds through the runtime. perf takes a
// kernel's name and size from the symbol table, and its lines from addr2line.
//
// DEFINE: %{gdb} = gdb -nx -q -batch -ex "break $(basename %s):%(line+22)" -ex run -ex backtrace
// DEFINE: %{make} = %{stencil} -g -fplugin-arg-stencil-targets=none %s -o %t
// RUN: export STENCIL_DEVICE=cpu STENCIL_THREADS=1
// RUN: for flags in -O0 -O2 '-O2 -flto -fuse-ld=lld'; do \
// RUN:   %{make} $flags && %{gdb} %t | FileCheck %s --check-prefix GDB || exit; done
// GDB: #0 __stencil_scale_[[#@LINE+16]]_{{.*}} at {{.*}}.c:[[#@LINE+17]]
// GDB: in scale {{.*}} at {{.*}}.c:[[#@LINE+15]]
// GDB: in main {{.*}} at {{.*}}.c:[[#@LINE+19]]
//
// RUN: nm -S %t | grep ' [tTW] __stencil_scale_.*_baseline$' | { read start size _ && \
// RUN:   seq $((0x$start)) $((0x$start + 0x$size - 1)); } | xargs printf '%%x\n' \
// RUN:   | addr2line -f -e %t | sort -u | FileCheck %s --check-prefix PERF --implicit-check-not '??'
// PERF-DAG: __stencil_scale_[[#@LINE+9]]_{{[0-9a-f]+}}_baseline
// PERF-DAG: .c:[[#@LINE+9]]

enum { N = 1000 };

float line[N];

__attribute__((noinline)) void scale(float factor) {
#pragma stencil
  for (int i = 0; i < N; i++)
    line[i] *= factor;
}

int main(void) {
  scale(3);
  return 0;
}

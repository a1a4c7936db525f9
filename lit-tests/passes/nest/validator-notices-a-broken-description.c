// RUN: clang -std=gnu11 -D_GNU_SOURCE -I%{root} -I$(llvm-config --includedir) -o %t \
// RUN:   %S/../Inputs/break-nest.c %{build}/passes/libstencil-pipeline.a \
// RUN:   %{build}/targets/libstencil-targets.a $(llvm-config --ldflags --libs) -lstdc++ -lm
// RUN: %{marked} %s > %t.ll
// RUN: %t nothing < %t.ll | FileCheck %s --check-prefix=NOTHING
// RUN: not --crash %t band < %t.ll 2>&1 | FileCheck %s --check-prefix=BAND
// RUN: not --crash %t guards < %t.ll 2>&1 | FileCheck %s --check-prefix=GUARDS
// RUN: not --crash %t probe < %t.ll 2>&1 | FileCheck %s --check-prefix=PROBE
// RUN: not --crash %t address < %t.ll 2>&1 | FileCheck %s --check-prefix=ADDRESS

// NOTHING: {{^}}valid
// BAND: the nest in gather on line [[#@LINE+6]] breaks a rule: the grid is parallel
// GUARDS: breaks a rule: guards have disjoint masks
// PROBE: breaks a rule: what a probe reads is frozen
// ADDRESS: breaks a rule: a shared address is an inttoptr of an i64
void gather(int n, float *out, const float *in, const long *from) {
#pragma stencil
  for (int i = 0; i < n; i++)
    if (i % 3)
      out[i] = in[from[i]];
}

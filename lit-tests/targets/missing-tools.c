// A missing or broken tool is told apart from a refusal, and affects only the targets that need it.
//
// RUN: rm -rf %t && mkdir -p %t/clc %t/tmp
// RUN: %{same-bits} %s %t/k --ulps 4 --targets %if spirv %{ spirv %} %else %{ none %}
// DEFINE: %{attempt} = not %{build-image} nvptx,amdgpu:gfx942,spirv %t/k.ll %t/k
// DEFINE: %{expect} = FileCheck %s %{spirv-outcome} --check-prefix
//
// RUN: env STENCIL_LLD=%t/absent TMPDIR=%t/tmp %{attempt} | %{expect} NO-LLD
// NO-LLD: nvptx:sm_50: built
// NO-LLD: amdgpu:gfx942: tools missing: STENCIL_LLD={{.*}} cannot be run: No such file
// NO-LLD: spirv: [[SPIRV]]
//
// RUN: printf '#!/bin/sh\necho first line >&2; echo second line; exit 1\n' > %t/lld
// RUN: chmod +x %t/lld
// RUN: env STENCIL_LLD=%t/lld TMPDIR=%t/tmp %{attempt} 2>&1 | %{expect} BAD-LLD
// BAD-LLD: amdgpu:gfx942: tools missing: ld.lld failed: first line{{$}}
// BAD-LLD-NEXT: spirv: [[SPIRV]]
//
// RUN: env TMPDIR=%t/absent %{attempt} | %{expect} NO-TMP
// NO-TMP: amdgpu:gfx942: tools missing: ld.lld needs a directory in {{.*}}absent: No such file
//
// RUN: echo junk > %t/clc/nvptx64--.bc
// RUN: env STENCIL_LIBCLC=%t/clc %{attempt} | %{expect} NO-LIBCLC
// NO-LIBCLC: nvptx:sm_50: tools missing: libclc's nvptx64--.bc is damaged or for another LLVM
// NO-LIBCLC: amdgpu:gfx942: tools missing: libclc's amdgcn-amd-amdhsa.bc is not installed
// NO-LIBCLC: spirv: [[SPIRV]]
//
// Exact kernels need no libclc. Neither success nor failure leaves a temporary file.
// RUN: env STENCIL_LIBCLC=%t/clc TMPDIR=%t/tmp %{build-image} nvptx,amdgpu%{and-spirv} %S/Inputs/blur.ll %t/k
// RUN: rmdir %t/tmp
#include <math.h>

double decay(double x) { return exp(x); }

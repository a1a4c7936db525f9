// DEFINE: %{build-with} = %{stencil} -O1 -S -o - %s -fplugin-arg-stencil-targets=none
// RUN: %{build-with} | FileCheck %s --check-prefixes=BASE,AVX2,AVX512
// RUN: %{build-with} -fplugin-arg-stencil-vectors=avx2 |\
// RUN:   FileCheck %s --check-prefixes=BASE,AVX2 --implicit-check-not=_avx512:
// RUN: %{build-with} -fplugin-arg-stencil-vectors=baseline |\
// RUN:   FileCheck %s --check-prefix=BASE --implicit-check-not=_avx2: --implicit-check-not=_avx512:

// BASE-DAG: stencil_halve_{{.*}}_baseline:
// AVX2-DAG: stencil_halve_{{.*}}_avx2:
// AVX512-DAG: stencil_halve_{{.*}}_avx512:
void halve(int n, float *a) {
#pragma stencil
  for (int i = 0; i < n; i++)
    a[i] /= 2;
}

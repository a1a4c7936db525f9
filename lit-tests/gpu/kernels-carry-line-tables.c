// With -g each kernel has a line table, and the same code as without.
//
// DEFINE: %{make} = %{stencil} -O2 -fplugin-arg-stencil-targets=nvptx,amdgpu:gfx942,spirv %s
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{make} -fplugin-arg-stencil-dump=bare -o bare/program
// RUN: %{make} -fplugin-arg-stencil-dump=lines -o lines/program -g -Werror
//
// RUN: for build in bare lines; do cd $build; \
// RUN:   grep -h '^\s*[@a-z].*;' *.ptx > code; cat *.spv >> code; \
// RUN:   llvm-objdump -d --no-leading-addr *.hsaco | sed 's|//.*||' >> code; \
// RUN:   llvm-objdump -d --no-show-raw-insn --no-leading-addr program | \
// RUN:     sed -n '/^<__stencil_blur_/,/^$/{s/<.*//; s/0x[0-9a-f]*//g; p}' >> code; cd ..; done
// RUN: diff bare/code lines/code
// RUN: not grep '\.loc\s' bare/*.ptx
//
// DEFINE: %{expect} = grep -E 'stencil_blur|\.target|\.loc\s|\.c:[0-9]|div' | \
// DEFINE:   FileCheck %s --check-prefix
// RUN: cat lines/*.ptx | %{expect} PTX
// RUN: %if ptxas %{ for ptx in lines/*.ptx; do ptxas -lineinfo -arch=sm_90 $ptx || exit; done %}
// RUN: llvm-objdump -dl lines/*.hsaco | %{expect} AMD
// RUN: llvm-objdump -dl lines/program | %{expect} CPU
// RUN: llvm-dwarfdump --verify --debug-info --debug-line --quiet lines/program
//
// The tables also survive LTO and a stop at assembly.
// RUN: %{make} -g -flto -fuse-ld=lld -o lto && llvm-objdump -dl lto | %{expect} CPU
// RUN: %{make} -g -S -o text.s && clang text.s -o text && llvm-objdump -dl text | %{expect} CPU
// RUN: %{make} -g -fno-integrated-as -o gnu

// PTX: .target sm_50{{$}}
// PTX: .entry stencil_blur_[[#@LINE+6]](
// AMD: <stencil_blur_[[#@LINE+5]]>:
// CPU: <__stencil_blur_[[#@LINE+4]]_{{[0-9a-f]+}}_baseline>:

void blur(int n, float in[n][n], float out[n][n]) {
#pragma stencil
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      float sum = in[i - 1][j] + in[i + 1][j] + in[i][j - 1] + in[i][j + 1];
      // PTX: .loc 1 [[#@LINE+3]] {{[0-9]+}}{{[[:space:]]+}}div.rn.f32
      // AMD: kernels-carry-line-tables.c:[[#@LINE+2]]{{[[:space:]]+}}v_div
      // CPU: kernels-carry-line-tables.c:[[#@LINE+1]]{{[[:space:]].*}}div{{[ps]}}s
      out[i][j] = in[i][j] / sum;
    }
}

int main(void) {}

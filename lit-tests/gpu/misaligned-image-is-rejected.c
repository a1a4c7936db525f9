// The validator that passes every image of the tests and of the fuzzer can also fail one. Each file
// here is a sound one with the alignment of its local or its private memory taken down.
//
// RUN: rm -rf %t && mkdir -p %t/bad && cd %t
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=nvptx,spirv -fplugin-arg-stencil-dump=good -c %s
// DEFINE: %{validate} = env PYTHONPATH=%{root} python3 -m scripts.images
// DEFINE: %{rejects} = not %{validate} bad 2>&1 | FileCheck %s --check-prefix
// RUN: %{validate} good
//
// RUN: sed 's/shared .align 16/shared .align 8/' good/*.ptx > bad/k.ptx && %{rejects} SHARED
// SHARED: in k.ptx, {{.*}}tile0 is aligned to 8, but 'st.shared.v{{.*}}' needs 16
// RUN: sed -E 's/local .align [0-9]+/local .align 2/' good/*.ptx > bad/k.ptx && %{rejects} DEPOT
// DEPOT: in k.ptx, __local_depot0 is aligned to 2, but 'st.local.{{.*}}' needs {{4|8|16}}
// RUN: rm bad/k.ptx
//
// RUN: %if spirv %{ spirv-dis good/*.spv > k.spvasm %}
// DEFINE: %{assemble} = spirv-as --target-env spv1.2 -o bad/k.spv -
// RUN: %if spirv %{ sed -E 's/Alignment [0-9]+/Alignment 2/' k.spvasm | %{assemble} && \
// RUN:   %{rejects} SPIRV %}
// SPIRV: in k.spv, %{{[0-9]+}} is aligned to 2, but '{{.*}}Op{{Load|Store}} {{.*}}' needs {{4|8|16}}
// RUN: rm -f bad/k.spv
//
// RUN: sed '/addrspace(3) global/s/align 16/align 8/' good/*.gpu.ll > bad/k.ll && %{rejects} TILE
// TILE: in k.ll, @{{.*}}.tile0 is aligned to 8, but 'store {{.*}}' needs 16
// RUN: sed '/addrspace(3) global/s/, align 16//' good/*.gpu.ll > bad/k.ll && %{rejects} UNSTATED
// UNSTATED: in k.ll, @{{.*}}.tile0 states no alignment

void pick(int n, const int *in, int *out) {
#pragma stencil
  for (int i = 2; i < n - 2; i++) {
    int near[32] = {in[i - 2] + in[i + 2], in[i - 1] * in[i + 1], in[i]};
    near[in[i] & 31] += i;
    out[i] = near[i & 31];
  }
}

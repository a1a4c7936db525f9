// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{flags} =
// DEFINE: %{launches} = %{stencil} -Werror -fplugin-arg-stencil-targets=none %{flags} %s -o app \
// DEFINE:   && rm -f report.json && env STENCIL_DEVICE=cpu STENCIL_REPORT=report.json ./app \
// DEFINE:   && FileCheck %s --input-file=report.json
// RUN: %{launches}
// REDEFINE: %{flags} = -O2 -g
// RUN: %{launches}
// REDEFINE: %{flags} = -O2 -save-temps
// RUN: %{launches}
// REDEFINE: %{flags} = -O2 -flto -fuse-ld=lld
// RUN: %{launches}
// REDEFINE: %{flags} = -O2 -flto=thin -fuse-ld=lld
// RUN: %{launches}
// REDEFINE: %{flags} = -O2 -x c++
// RUN: %{launches}

// Without -g, the locations that the passes were given are gone again.
// RUN: %{stencil} -fplugin-arg-stencil-targets=none -O2 -c %s -o app.o
// RUN: llvm-readelf --sections app.o | FileCheck %s --check-prefix=SECTIONS --implicit-check-not=.debug
// SECTIONS: .text

// CHECK: "device": "cpu"
static int squares[1000];

int main(void) {
#ifdef __STENCIL__
#pragma stencil
#endif
  for (int i = 0; i < 1000; i++)
    squares[i] = i * i;
  return squares[999] != 998001;
}

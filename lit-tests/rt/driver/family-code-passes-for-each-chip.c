// A code object for a family, once relabelled, has the header that LLVM gives one for each member.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang -fsanitize=address,undefined -I%{root} %s %{root}/rt/driver/hsaco.c -o relabel
// RUN: echo 'void clear(int *p, int n) { _Pragma("stencil") while (n--) p[n] = 0; }' > k.c
// DEFINE: %{label} = llvm-readelf --file-header - | grep -E 'ABI|Flags'
// RUN: for family in "10-3 1030 1031 1032 1033 1034 1035 1036" "12 1200 1201" \
// RUN:   %if clang-20-or-later %{ "9-4 942 950" "11 1100 1101 1102 1103 1150 1151 1152 1153" %}; do \
// RUN:   set -- $family; generic=gfx$1-generic member=0; shift; \
// RUN:   %{stencil} -O2 -c k.c -fplugin-arg-stencil-dump=. \
// RUN:     -fplugin-arg-stencil-targets=$(printf 'amdgpu:gfx%%s,' $@)amdgpu:$generic || exit; \
// RUN:   for chip; do \
// RUN:     cat *.gfx$chip.hsaco | %{label} > want && \
// RUN:     ./relabel *.$generic.hsaco $member | %{label} | diff - want || exit; \
// RUN:     member=$((member + 1)); \
// RUN:   done; \
// RUN:   not ./relabel *.$generic.hsaco $# || exit; \
// RUN: done
// RUN: not ./relabel *.gfx1030.hsaco 0

#include "rt/driver/hsaco.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  static unsigned char code[1 << 16];
  FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
  if (!file)
    abort();
  size_t size = fread(code, 1, sizeof code, file);
  fclose(file);
  return !hsaco_relabel(code, size, (int)strtol(argv[2], NULL, 10)) ||
         fwrite(code, 1, size, stdout) != size;
}

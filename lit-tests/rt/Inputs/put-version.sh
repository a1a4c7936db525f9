#!/usr/bin/env bash
# Gives the runtime's symbols in a library the version that they have in the plugin's objects.
#
#   usage: put-version.sh RUNTIME.parts LIBRARY.a
set -euo pipefail

prefix=$(head -z -n 1 "$1" | tr -d '\0')
llvm-nm-22 --debug-syms --just-symbol-name "$2" | sort -u |
  sed -n "s/^__stencil_runtime_\(.*\)/& $prefix\1/p" >"$2.names"
llvm-objcopy-22 --redefine-syms="$2.names" "$2"

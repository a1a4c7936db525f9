#!/usr/bin/env bash
# Gives the runtime's symbols in a library the version that they have in the plugin's objects.
#
#   usage: put-version.sh RUNTIME.parts LIBRARY.a
set -euo pipefail

prefix=$(head -z -n 1 "$1" | tr -d '\0')
nm --debug-syms --format=just-symbols "$2" | sort -u |
  sed -n "s/^__stencil_runtime_\(.*\)/& $prefix\1/p" >"$2.names"
# LLVM's objcopy would make plain groups of the COMDAT ones, whose names are local.
objcopy --redefine-syms="$2.names" "$2"

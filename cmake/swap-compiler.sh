#!/usr/bin/env bash
# The compiler launcher behind stencil_sources(). It sees the very command that CMake made for the
# project's compiler, and gives that of some files to clang and the plugin instead.
#
#   usage: swap-compiler.sh COMPILER CLANG PLUGIN STANDARD FILE... -- COMMAND...
set -euo pipefail
compiler=$1 clang=$2 plugin=$3 standard=$4 files=()
shift 4
while [[ $1 != -- ]]; do
  files+=("$1")
  shift
done
shift

is_chosen() {
  local file
  for file in "${files[@]}"; do
    [[ ! $file -ef $1 ]] || return 0
  done
  return 1
}
is_chosen "${!#}" || exec "$@"

# Another launcher, such as ccache, may come first; or one like this, which has done the work.
command=("$@") launchers=()
while (($#)) && [[ $1 != "$compiler" || ${2:-} == "$clang" ]]; do
  launchers+=("$1")
  shift
done
(($#)) || exec "${command[@]}"
shift

# What clang says of the flags that only gcc has.
unknown=$("$clang" -### "$@" 2>&1 | grep -E 'error: (unknown argument|unsupported option)' || true)
flags=("$standard" "-fplugin=$plugin" -Wno-unknown-warning-option
  -Wno-ignored-optimization-argument -Wno-unused-command-line-argument)
for flag; do
  case $flag in
  # gcc could not link the object.
  -flto* | -f*fat-lto-objects | --coverage | -fprofile-* | -ftest-coverage) ;;
  *) grep -qF -e "argument: '$flag'" -e "argument '$flag'" -e "option '$flag'" <<<"$unknown" ||
    flags+=("$flag") ;;
  esac
done
exec "${launchers[@]}" "$clang" "${flags[@]}"

#!/usr/bin/env bash
# What a user does with clang-stencil, and the checks on the outcome.
#
#   usage: user.sh FUNCTION [arguments]
set -euxo pipefail
inputs=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=$(readlink -f "$inputs/../../..")
clang=clang-$STENCIL_LLVM

# Makes a git repository at $1 of the working tree as it is now. The tree itself need not be one.
publish() {
  git init -q --bare -b main --template= "$1"
  find "$root" -maxdepth 3 -name CMakeCache.txt -printf '/%P\n' | sed 's/CMakeCache.txt$//' \
    >"$1/build-trees"
  local git=(git -C "$root" --git-dir="$1" --work-tree=. -c core.excludesFile="$1/build-trees")
  "${git[@]}" add -A
  "${git[@]}" -c user.name=test -c user.email= -c commit.gpgsign=false commit -qnm Snapshot
}

# The program $1 must print what the plain build prints, and run its nest on CPU threads.
accelerated() {
  "$clang" -O2 "$inputs"/project/{main,blur}.c -o "$1.plain"
  "$1.plain" >"$1.want"
  STENCIL_DEVICE=cpu STENCIL_REPORT=$1.json "$1" >"$1.got"
  [[ -s $1.want ]]
  cmp "$1.want" "$1.got"
  grep -F '"function": "blur", "device": "cpu", "launches": 20,' "$1.json"
}

# Arguments: a prefix, a directory to work in, and the build systems to try there.
build_with() {
  local prefix=$1 work=$2 system
  PKG_CONFIG_PATH=$(dirname "$(find -H "$prefix"/lib* -maxdepth 3 -name clang-stencil.pc)")
  export PKG_CONFIG_PATH CC=$clang CFLAGS='-O2 -Wall -Werror'
  mkdir -p "$work"
  for system in "${@:3}"; do
    cp -r "$inputs/project" "$work/$system"
    cd "$work/$system"
    case $system in
    make) make ;;
    cmake) cmake -S . -B out -DCMAKE_PREFIX_PATH="$prefix" && cmake --build out && mv out/app . ;;
    meson) meson setup out && ninja -C out && mv out/app . ;;
    autoconf) autoreconf -i && ./configure && make ;;
    esac
    accelerated "$PWD/app"
  done
}

# As build_with, for a package in place of a prefix. Only CI's root really installs it.
build_with_deb() {
  if [[ ${CI:-} == true && $EUID == 0 ]] && ! dpkg -s clang-stencil >/dev/null 2>&1; then
    local apt=(apt-get -y --no-install-recommends -o DPkg::Lock::Timeout=300)
    (
      trap '"${apt[@]}" purge clang-stencil' EXIT
      "${apt[@]}" install "$1"
      build_with /usr "${@:2}"
      env -u PKG_CONFIG_PATH pkg-config --exists clang-stencil
      "$clang" -O2 -fplugin=stencil.so "$inputs"/project/{main,blur}.c -o "$2/bare"
      accelerated "$2/bare"
    )
    [[ -z $(find /usr/lib -maxdepth 3 -name stencil.so -o -name ClangStencil) ]]
  else
    mkdir -p "$2"
    dpkg-deb -x "$1" "$2/unpacked"
    build_with "$2/unpacked/usr" "${@:2}"
  fi
}

"$@"

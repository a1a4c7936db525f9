# shellcheck shell=bash disable=SC2034
# What ./dev needs from outside, and how it gets it. Nothing here writes to standard output.

read -ra llvm_versions < <(sed -n 's/^set(stencil_clang_majors \(.*\))/\1/p' \
  "${root:?}/cmake/version.cmake")

# Prints the version of the last build, or the newest that is installed, or that apt offers.
default_llvm() {
  grep -soP '^STENCIL_LLVM:STRING=\K.+' "${build:?}/CMakeCache.txt" && return
  local version
  for version in "${llvm_versions[@]}"; do
    ! command -v "clang-$version" >/dev/null || { echo "$version" && return; }
  done
  # A new system may have no lists yet.
  apt-cache show clang &>/dev/null || as_root apt-get -qq update >&2 || true
  for version in "${llvm_versions[@]}"; do
    ! apt-cache show "clang-$version" &>/dev/null || { echo "$version" && return; }
  done
  echo "${llvm_versions[0]}"
}

# Prints a package of which only one version can be installed, unless it would displace a later one.
unless_displacing() {
  local version
  for version in "${llvm_versions[@]}"; do
    ((version <= STENCIL_LLVM)) || ! is_installed "${1/$STENCIL_LLVM/$version}" || return 0
  done
  echo "$1"
}

# Exports STENCIL_LLVM, and adds the packages of that version to the lists below.
choose_llvm() {
  local llvm=${STENCIL_LLVM:-$(default_llvm)} clang
  [[ " ${llvm_versions[*]} " == *" $llvm "* ]] ||
    die "STENCIL_LLVM is '$llvm', but must be one of: ${llvm_versions[*]}"
  export STENCIL_LLVM=$llvm
  clang=$(command -v "clang-$llvm") || true
  if [[ -n $clang && $(readlink -f "$clang") != /usr/lib/llvm-* ]]; then
    build_packages=() opencl_packages=() # it is not Debian's, and its user may have no root
    return
  fi
  build_packages+=("clang-$llvm" "libclang-$llvm-dev" "libclang-cpp$llvm-dev" "llvm-$llvm-dev"
    "lld-$llvm")
  test_packages+=("llvm-$llvm-tools" "libclang-rt-$llvm-dev" "clang-tidy-$llvm")
  mapfile -tO "${#build_packages[@]}" build_packages < <(unless_displacing "libclc-$llvm")
  mapfile -tO "${#test_packages[@]}" test_packages < <(unless_displacing "libomp-$llvm-dev")
}

# Debian's packages, by purpose.
build_packages=(cmake ninja-build python3)
opencl_packages=(ocl-icd-libopencl1 binutils) # pocl links its kernels with ld
png_packages=(libpng-dev)
mpi_packages=(mpich libmpich-dev)
bundle_packages=("${png_packages[@]}" liblzma-dev binutils)
test_packages=(libcmocka-dev "${opencl_packages[@]}" spirv-tools ocl-icd-opencl-dev
  libamdhip64-dev gcc oclgrind llvm-spirv-14 "${bundle_packages[@]}")
test_packages+=("${mpi_packages[@]}" gdb linux-perf intel-opencl-icd)
aarch64_packages=(qemu-user {libc6-dev,libgcc-12-dev,libstdc++-12-dev}-arm64-cross
  binutils-aarch64-linux-gnu)
deb_packages=(dpkg-dev file binutils)
test_packages+=("${deb_packages[@]}" git make pkgconf meson autoconf automake groff-base g++
  gfortran clang-14 ccache clang-tidy-14 clangd-14)
bench_packages=(gcc g++ libomp-22-dev "${mpi_packages[@]}")
opencv_packages=(libopencv-imgproc-dev)
lint_packages=(clang-format-22 clang-tidy-22 shellcheck python3-venv git)

# Exact versions, since a new one brings new rules.
python_linters=(ruff==0.17.8 mypy==2.5.0)
# Exact versions too, so that their figures can be reproduced.
devito_package=devito==4.8.23
halide_package=halide==21.0.0
nvdisasm_package=nvidia-cuda-nvdisasm==13.4.92

cache=${XDG_CACHE_HOME:-$HOME/.cache}/clang-stencil
pocl=$cache/pocl
intel_opencl=$cache/intel-opencl
linters=$cache/linters
devito=$cache/devito
halide=$cache/halide
nvdisasm=$cache/nvdisasm
pocl_advice="put micromamba, mamba or conda on PATH, and ./dev installs conda-forge's pocl-cpu."

say() {
  printf 'dev: %s\n' "$*" >&2
}

die() {
  say "$@"
  exit 1
}

is_installed() {
  [[ $(dpkg-query -Wf '${db:Status-Status} ' "$1" 2>/dev/null) == installed* ]]
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

need_packages() {
  (($#)) || return 0
  if ! command -v dpkg-query >/dev/null; then
    say "This is not Debian, so nothing is installed. The command needs the equivalents of: $*"
    return
  fi
  local package missing=() apt=(as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  for package; do
    if ! is_installed "$package" && [[ " ${missing[*]} " != *" $package "* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]})) || return 0

  ((EUID == 0)) || command -v sudo >/dev/null ||
    die "Run this as root first: apt-get install ${missing[*]}; docs/installing.md has another way."
  say "Installing with apt-get: ${missing[*]}"
  # One broken third-party source fails the update, yet leaves Debian's lists usable.
  "${apt[@]}" update >&2 || say "apt-get update failed; trying with the lists at hand."
  "${apt[@]}" install -y --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" \
    >/dev/null || die "apt-get could not install them. STENCIL_LLVM chooses another version of clang."
}

# Runs a command while no other ./dev changes the cache.
with_cache_locked() {
  mkdir -p "$cache"
  { flock 9 && "$@"; } 9>"$cache/lock"
}

# Arguments: an environment and a package. conda records a package once it is in place, after all
# that it depends on.
have_opencl() {
  local records=("$1/conda-meta/$2"-[0-9]*.json) icds=("$1"/etc/OpenCL/vendors/*.icd)
  [[ -f ${records[0]} && -f ${icds[0]} && -f $(<"${icds[0]}") ]]
}

# Arguments: an environment, a package of conda-forge, and its least version. Debian 12 has no
# OpenCL device that takes SPIR-V.
install_opencl() {
  ! have_opencl "$1" "$2" || return 0
  local conda
  conda=$(type -P micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" | head -n 1) || true
  [[ -n $conda ]] || return 1
  say "Installing conda-forge's $2, a test OpenCL device, into $1"
  rm -rf "$1"
  if ! "$conda" create -qy -p "$1" --override-channels -c conda-forge "$2>=$3" >&2 ||
    ! have_opencl "$1" "$2"; then
    pocl_advice="$conda could not install conda-forge's $2; the next run tries again."
    return 1
  fi
}

# Exports OCL_ICD_VENDORS, unless the caller has chosen a device with it. Fails if there is none.
use_opencl_device() {
  [[ -z ${OCL_ICD_VENDORS:-} ]] || return 0
  unset OCL_ICD_VENDORS
  with_cache_locked install_opencl "$pocl" pocl-cpu 7.1 || return 1
  export OCL_ICD_VENDORS=$pocl/etc/OpenCL/vendors
}

# Exports SECOND_ICD_VENDORS, for the tests that run on another compiler of SPIR-V.
use_second_opencl_device() {
  with_cache_locked install_opencl "$intel_opencl" intel-opencl-rt 2025 || return 1
  export SECOND_ICD_VENDORS=$intel_opencl/etc/OpenCL/vendors
}

# Arguments: a Debian package, and the directory that gets its files.
unpack_package() {
  [[ ! -d $2 ]] || return 0
  say "Unpacking $1 into $2"
  rm -rf "$2.new" && mkdir "$2.new" &&
    (cd "$2.new" && apt-get -qq download "$1" 2>/dev/null && dpkg-deb -x ./*.deb . && rm ./*.deb) &&
    mv "$2.new" "$2"
}

# Exports STENCIL_LIBCLC where a later libclc, which this LLVM cannot read, has the place of its own.
use_own_libclc() {
  local package=libclc-$STENCIL_LLVM
  [[ -z ${STENCIL_LIBCLC:-} && -z $(unless_displacing "$package") ]] || return 0
  with_cache_locked unpack_package "$package" "$cache/$package" || return 1
  export STENCIL_LIBCLC=$cache/$package/usr/lib/clc
}

# Arguments: a directory, and the packages that the virtual environment there must hold.
install_python_packages() {
  local home=$1 packages=("${@:2}")
  if grep -qsxF "${packages[*]}" "$home/installed" && [[ -x $home/bin/python ]]; then
    return
  fi
  say "Installing with pip into $home: ${packages[*]}"
  python3 -m venv --clear "$home" >&2 &&
    "$home/bin/python" -m pip install -q --disable-pip-version-check "${packages[@]}" >&2 &&
    echo "${packages[*]}" >"$home/installed"
}

need_python_packages() {
  with_cache_locked install_python_packages "$@" || die "pip could not install ${*:2}"
}

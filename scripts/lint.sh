# shellcheck shell=bash
# The checks of `./dev lint`. All of them run, even after one has failed.

# Fills the array named $1 with the files of the checkout that match the other arguments.
list_files() {
  local -n list=$1
  local file
  list=()
  while IFS= read -rd '' file; do
    [[ ! -f $file ]] || list+=("$file")
  done < <(git ls-files -z --cached --others --exclude-standard -- "${@:2}")
}

# The C inputs of lit tests are data, but for the runtime's unit tests and the tools. So are
# the programs of the benchmark's sets, which keep the habits of the code that users bring.
is_code() {
  [[ $1 != bench/programs/* ]] || return
  [[ $1 != lit-tests/* || $1 == lit-tests/rt/* || $1 == lit-tests/Inputs/* ||
    $1 == lit-tests/targets/Inputs/* || $1 == lit-tests/gpu/Inputs/* ]]
}

# Prints the directory of a peer's headers, if the file needs one. Fails if they are not installed.
peer_headers() {
  case $1 in
  */with_opencv.cpp) compgen -G /usr/include/opencv4/opencv2/imgproc.hpp >/dev/null &&
    echo /usr/include/opencv4 ;;
  examples/mpi/* | bench/kernels/exchange.c) compgen -G '/usr/include/*/mpich' ;;
  */with_halide.c) compgen -G "${halide:?}/lib/python*/site-packages/halide/include" ;;
  esac
}

# One parse serves both clang-tidy and the type check: .clang-tidy makes each warning an error.
tidy_file() {
  local build=$1 file=$2 output peer flags=(-p "$1")
  if ! grep -qF "\"$PWD/$file\"" "$build/compile_commands.json"; then
    flags=(-- -D_GNU_SOURCE -D__HIP_PLATFORM_AMD__ -I. -Ilit-tests/Inputs -Iexamples
      -isystem "$(llvm-config-22 --includedir)")
    peer=$(peer_headers "$file") || return 0
    [[ -z $peer ]] || flags+=(-isystem "$peer")
  fi
  if ! output=$(clang-tidy-22 --quiet --extra-arg={-Wall,-Wextra,-Wno-unknown-pragmas} "$file" \
    "${flags[@]}" 2>&1); then
    printf '%s\n' "$output"
    return 1
  fi
}

tidy_files() {
  export -f tidy_file peer_headers
  export halide
  printf '%s\0' "${@:2}" | xargs -0 -n 1 -P "$(nproc)" bash -c 'tidy_file "$@"' bash "$1"
}

# Arguments: the checkout, its build directory, and the directory that holds ruff and mypy.
lint() {
  local build=$2 tools=$3 file all=() code=() units=() python=() shell=() failed=()
  cd "$1" || return
  git rev-parse --git-dir >/dev/null || die "lint takes its list of files from git"

  list_files all '*.c' '*.h' '*.cpp' '*.cu'
  for file in "${all[@]}"; do
    is_code "$file" || continue
    code+=("$file")
    [[ $file == *.h || $file == *.cu ]] || units+=("$file")
  done
  list_files python '*.py' ':!lit-tests'
  list_files shell dev .ci/run bench/gpu/run '*.sh'

  check() {
    say "$1"
    "${@:2}" || failed+=("$1")
  }
  check clang-format clang-format-22 --dry-run --Werror "${code[@]}"
  check ruff-check "$tools/ruff" check --quiet
  check ruff-format "$tools/ruff" format --quiet --diff
  check mypy "$tools/mypy" --no-error-summary "${python[@]}" lit-tests/Inputs/compare.py \
    lit-tests/examples/*/Inputs/*.py lit-tests/{bench,docs,gpu}/Inputs/*.py \
    lit-tests/rt/{.,gpu}/Inputs/*.py
  check shellcheck shellcheck --external-sources "${shell[@]}"
  check layers python3 -m scripts.layers "$build"
  check clang-tidy tidy_files "$build" "${units[@]}"
  ((${#failed[@]} == 0)) || die "These checks failed: ${failed[*]}"
  say "All checks passed."
}

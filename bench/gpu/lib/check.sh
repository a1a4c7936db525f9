# shellcheck shell=sh disable=SC2154
# `run check`. The plain build runs here too, since this machine's libm may round in its own way.

# Prints what this machine lacks for the case, if anything.
lack() {
  case $needs in
  fma) grep -qw avx2 /proc/cpuinfo && grep -qw fma /proc/cpuinfo || echo "a CPU with FMA" ;;
  huge)
    awk '$1 == "MemAvailable:" && $2 < 12 * 2^20 { print "12 GiB of free memory" }' /proc/meminfo
    ;;
  esac
}

# Prints what the device lacks, if the only faults are nests that it rightly left to the CPU.
device_lack() {
  [ -s "$work/faults" ] || return
  moved='^line [0-9]+: the nest ran on (.*, )?cpu \('
  if ! grep -Eqv "${moved}the device (does not round|flushes|has no IEEE)" "$work/faults"; then
    echo "exact arithmetic: $(sed 's/.*(\(the device [^)]*\)).*/\1/; q' "$work/faults")"
  elif [ "$needs" = huge ] && ! grep -Eqv "$moved.*memory" "$work/faults"; then
    echo "more memory on the device"
  fi
}

list_files() {
  (cd "$work/$1" && find . -type f | sort)
}

# Arguments: the label of the reference run, its name, its exit status, and the tolerance.
print_differences() {
  if [ "$3" != "$our_status" ]; then
    echo "the exit status is $our_status; $2 has $3"
    tail -n 5 "$work/ours.err"
    return
  fi
  cmp -s "$work/$1.out" "$work/ours.out" ||
    WANT=$work/$1.out GOT=$work/ours.out awk -f "$bundle/lib/output.awk" -v "reference=$2" \
      -v "tolerance=$4" || echo "the output cannot be compared"
  { list_files "$1" && list_files ours; } | sort -u | while read -r file; do
    cmp -s "$work/$1/$file" "$work/ours/$file" || echo "the file $file differs from that of $2"
  done
}

# Runs the case whose variables are set, with the program's arguments. Prints its faults.
print_faults() {
  execute ours "$device" "$name" "$@"
  our_status=$status

  if [ "$tolerance" != 0 ] && [ -z "$approx" ]; then
    execute cpu cpu "$name" "$@"
    print_differences cpu "the cpu device" "$status" 0
  fi
  execute plain serial "$plain" "$@"
  [ -s "$work/plain.out" ] || echo "the plain build printed nothing and ended with $status"
  print_differences plain "the plain build" "$status" "$tolerance"

  [ -f "$work/ours.json" ] || : >"$work/ours.json"
  COUNTS=$work/counts read_report placement -v "device=$device" -v "source=$source" \
    -v "markers=$markers" -v "nests=$nests" -v "transfers=$transfers" \
    -v "fuses_on=$fuses_on" "$work/ours.json" ||
    echo "the report cannot be read"
}

# Prints the verdict on the case $name, whose first word is ok, FAIL or SKIP.
print_verdict() {
  # shellcheck source=/dev/null
  . "$bundle/cases/$name"
  lacking=$(lack)
  if [ -z "$lacking" ]; then
    eval "print_faults $arguments" >"$work/faults"
    lacking=$(device_lack)
  fi
  if [ -n "$lacking" ]; then
    echo "SKIP $name: it needs $lacking"
  elif [ -s "$work/faults" ]; then
    echo "FAIL $name"
    sed 's/^/       /' "$work/faults"
  else
    echo "ok   $name"
  fi
}

# Checks each chosen case that no other job has claimed, in that case's own directory.
check_unclaimed() {
  for path in "$bundle"/cases/*; do
    name=${path##*/}
    work=$checks/$name
    { is_chosen "$name" "$@" && mkdir "$work" 2>/dev/null; } || continue
    : >"$work/counts"
    print_verdict >"$work/verdict"
    cat "$work/verdict"
    rm -rf "$work/ours" "$work/cpu" "$work/plain"
  done
}

check() {
  jobs=1 chosen=0 checks=$work/checks
  export STENCIL_STEP_WORK=1 # so that small grids are fused too
  if [ "${1:-}" = -j ]; then
    case ${2:-} in '' | 0* | *[!0-9]*) die "-j takes the number of programs to run at once" ;; esac
    jobs=$2
    shift 2
  fi
  for path in "$bundle"/cases/*; do
    ! is_chosen "${path##*/}" "$@" || chosen=$((chosen + 1))
  done
  [ "$chosen" != 0 ] || die "no program is called $*"
  mkdir "$checks" || die "cannot write in $work"

  # Unlike a background job, each part of a pipeline ends on Ctrl-C.
  job="check_unclaimed \"\$@\" >&3"
  pipeline=$job
  while [ "$((jobs -= 1))" -gt 0 ]; do
    pipeline="$pipeline | $job"
  done
  (eval "$pipeline") 3>&1

  cat "$checks"/*/counts | awk -v "device=$device" '{ nests += $1; launches += $2; fused += $3 } END {
    printf "%d nests ran on %s, in %d launches, %d of them fused\n", nests, device, launches, fused
  }'
  passed=$(cat "$checks"/*/verdict | grep -c '^ok')
  skipped=$(cat "$checks"/*/verdict | grep -c '^SKIP')
  failed=$((chosen - passed - skipped))
  echo "$passed passed, $failed failed, $skipped skipped"
  [ "$failed" = 0 ] && [ "$passed" != 0 ]
}

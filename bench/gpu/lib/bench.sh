# shellcheck shell=sh disable=SC2154
# `run bench`. Each figure is the best of the rounds, and no time counts unless the result is right.

# Name, kind, the bytes that a step must move for each point, steps, side, and side under --small.
benchmarks='sweep grid 16 10 8192 200
jacobi grid 16 240 8192 200
heat3d grid 16 60 384 30
acoustic grid 16 60 448 30
shallow-water grid 48 60 6144 150
clamped grid 16 240 8192 200
reaction grid 16 120 8192 200
fdtd grid 112 30 256 20
gaussian image 2 10 12288 200
unsharp image 2 10 12288 200
sobel image 2 10 12288 200
sharpen image 2 10 12288 200
convolve image 2 10 12288 200
dilate image 2 10 12288 200
median image 2 10 12288 200
life image 2 10 12288 200
harris image 8 10 6144 200'

complain() {
  echo "FAIL $name: $*"
  failures=$((failures + 1))
}

# Arguments: a label. Prints the time that the program gave on its standard error.
seconds_of() {
  sed -n 's/^\([0-9.]*\) seconds$/\1/p' "$work/$1.err"
}

# Like `execute`, but complains of a failure.
succeeds() {
  execute "$@"
  [ "$status" = 0 ] && return
  complain "$1 ended with $status: $(tail -n 1 "$work/$1.err")"
  return 1
}

time_ours() {
  succeeds ours "$device" "bench-$name" "$@" || return
  if ! figures=$(read_report times -v "device=$device" "$work/ours.json"); then
    complain "$figures"
  elif ! cmp -s "$work/ours.out" "$work/cpu.out"; then
    complain "the result differs from that of the cpu device"
  else
    echo "$name ours $steps $bytes $figures $(seconds_of ours)" >>"$work/times"
    return
  fi
  return 1
}

# Arguments: cuda or npp, then the program's. A peer ends with 3 if it has no such kernel. NPP
# rounds in its own way, so it prints no checksum.
time_peer() {
  peer=$1
  shift
  { [ "${device%:*}" = cuda ] && [ -f "$bin/with_$peer" ]; } || return 0
  execute "$peer" serial "with_$peer" "$device" "$name" "$@"
  if [ "$status" = 0 ] && ! grep -qvxFf "$work/cpu.out" "$work/$peer.out"; then
    echo "$name $peer $(seconds_of "$peer")" >>"$work/times"
  elif [ "$status" = 0 ]; then
    complain "with_$peer computes another result"
  elif [ "$status" != 3 ]; then
    complain "with_$peer ended with $status: $(tail -n 1 "$work/$peer.err")"
  fi
}

time_benchmark() {
  echo "timing $name $*"
  succeeds cpu cpu "bench-$name" "$@" || return
  for _ in $rounds; do
    time_ours "$@" || return
    time_peer cuda "$@"
    time_peer npp "$@"
  done
}

bench() {
  small='' rounds='1 2 3' copy_mebibytes=512 failures=0 name=copy
  if [ "${1:-}" = --small ]; then
    small=1 rounds=1 copy_mebibytes=4
    shift
  fi
  unset STENCIL_THREADS
  succeeds copy serial copy "$device" "$copy_mebibytes" || return

  : >"$work/times"
  while read -r name kind bytes steps side small_side; do
    { [ -f "$bin/bench-$name" ] && is_chosen "$name" "$@"; } || continue
    [ -z "$small" ] || side=$small_side
    if [ "$kind" = grid ]; then
      time_benchmark "$side" "$steps"
    else
      time_benchmark "$side" "$side" $((steps - 1)) # a filter runs once before its repetitions
    fi
  done <<END
$benchmarks
END
  [ -s "$work/times" ] || [ "$failures" != 0 ] || die "no benchmark is called $*"
  awk -f "$bundle/lib/table.awk" -v "copy=$(cat "$work/copy.out")" "$work/times"
  missed=$?
  [ -z "$small" ] || echo "These grids are too small for the figures to mean anything."
  [ "$failures" = 0 ] && { [ "$missed" = 0 ] || [ -n "$small" ]; }
}

# Prints the table, in Markdown, and the verdicts of `run bench`, and fails if a target is missed. `copy` is the
# device's bytes per second, read and written. Each line of the input is one run:
#
#   NAME ours STEPS BYTES-PER-POINT KERNEL-SECONDS TRANSFER-SECONDS POINTS WHOLE-SECONDS
#   NAME cuda|npp KERNEL-SECONDS

$2 == "ours" && !($1 in steps) {
  names[++count] = $1
}

$2 == "ours" && (!($1 in steps) || $5 < seconds[$1, $2]) {
  steps[$1] = $3
  seconds[$1, $2] = $5 + 0
  bandwidth[$1] = $4 * $7 / $5
  transfers[$1] = $6
  whole[$1] = $8
}

$2 != "ours" && (!(($1, $2) in seconds) || $3 < seconds[$1, $2]) {
  seconds[$1, $2] = $3 + 0
}

function speed_up(name, peer) {
  return seconds[name, peer] / seconds[name, "ours"]
}

function peer_columns(name, peer) {
  if (!((name, peer) in seconds))
    return sprintf(" %10s | %7s |", "-", "-")
  return sprintf(" %10.3f | %6.2fx |", 1000 * seconds[name, peer] / steps[name], speed_up(name, peer))
}

function judge(target, figure, least, note) {
  if (figure == "") {
    printf "not measured  %s\n", target
    return
  }
  printf "%-13s %s: %.3f%s\n", (figure >= least ? "met" : "MISSED"), target, figure, note
  missed += figure < least
}

function of_copy(name) {
  return name in steps ? bandwidth[name] / copy : ""
}

END {
  printf "\nA copy within the device moves %.1f GB/s, read and written.\n\n", copy / 1e9
  print "| Benchmark      | ms a step |     GB/s | Of copy | Transfers, s | In all, s |" \
      " CUDA C, ms |   Ratio |    NPP, ms |   Ratio |"
  print "|---|---|---|---|---|---|---|---|---|---|"
  for (i = 1; i <= count; i++) {
    name = names[i]
    printf "| %-14s | %9.3f | %8.1f | %7.2f | %12.3f | %9.3f |%s%s\n", name,
        1000 * seconds[name, "ours"] / steps[name], bandwidth[name] / 1e9, of_copy(name),
        transfers[name], whole[name], peer_columns(name, "cuda"), peer_columns(name, "npp")
    if ((name, "cuda") in seconds && (worst == "" || speed_up(name, "cuda") < least)) {
      worst = name
      least = speed_up(name, "cuda")
    }
  }
  print ""
  judge("one sweep reaches 0.85 of copy bandwidth", of_copy("sweep"), 0.85)
  judge("fused Jacobi is 2 times the one-step bandwidth limit", of_copy("jacobi"), 2)
  judge("nothing is slower than its CUDA C kernel", worst == "" ? "" : least, 1, " for " worst)
  exit missed != 0
}

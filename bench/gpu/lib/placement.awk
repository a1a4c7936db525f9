# Prints each nest of `source`, or of any file, that ran elsewhere than it should.
#
# `markers` is a list of LINE:KIND, with the kinds of the tests' comments. If `nests` is set, so
# many nests must have run, and those without a marker on the device. If `fuses_on` is set, only
# that device must fuse. Appends the device's nests, launches and fused launches to the file COUNTS.

!is_row() {
  crossed += member("bytes_to_device") + member("bytes_to_host")
}

is_row() && is_on_device() {
  all_nests++
  all_launches += member("launches")
  all_fused += member("tiled")
}

is_row() {
  file = member("file")
  sub(/.*\//, "", file)
  if (source != "" && file != source)
    next
  line = member("line")
  if (line in places)
    places[line] = places[line] ", "
  else
    lines++
  places[line] = places[line] place()
  if (is_on_device())
    fused[line] += member("tiled")
  else if (member("device") == "cpu")
    on_cpu[line] = 1
  else
    serial[line] = 1
}

function require(line, kind,    holds) {
  holds = (line in places) && (kind == "serial") == (line in serial)
  if (kind == "parallel" || kind == "fused")
    holds = holds && !(line in on_cpu)
  if (!holds)
    print "line " line ": the nest ran on " (line in places ? places[line] : "nothing") \
        "; wanted " (kind == "serial" ? kind : kind == "threads" ? device " or cpu" : device)
  else if (kind == "fused" && !fused[line] && (fuses_on == "" || index(device, fuses_on) == 1))
    print "line " line ": no launch was fused"
}

END {
  count = split(markers, list, " ")
  for (i = 1; i <= count; i++) {
    split(list[i], marker, ":")
    marked[marker[1]] = 1
    require(marker[1], marker[2])
  }
  if (lines < nests + 0)
    print lines + 0 " nests ran; wanted at least " nests
  if (nests + 0)
    for (line in places)
      if (!(line in marked))
        require(line, "parallel")
  if (transfers != "" && crossed > transfers + 0)
    printf "%.0f bytes crossed; wanted at most %s\n", crossed, transfers
  print all_nests + 0, all_launches + 0, all_fused + 0 >>ENVIRON["COUNTS"]
}

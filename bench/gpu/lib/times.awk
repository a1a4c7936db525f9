# Prints a run's seconds in kernels and in transfers, and the points of its largest nest. Fails,
# and says why, if a nest with a hundredth of those points or more ran elsewhere.

!is_row() {
  transfers += member("transfer_seconds")
}

is_row() && is_on_device() {
  kernels += member("kernel_seconds")
  if (member("points") > points)
    points = member("points")
}

is_row() && !is_on_device() && member("points") > stray_points {
  stray_points = member("points")
  stray = "the nest on line " member("line") " ran on " place()
}

END {
  if (stray_points && 100 * stray_points >= points)
    fault = stray
  else if (kernels <= 0)
    fault = "the report has no time for the kernels"
  if (fault) {
    print fault
    exit 1
  }
  printf "%.9f %.9f %.0f\n", kernels, transfers, points
}

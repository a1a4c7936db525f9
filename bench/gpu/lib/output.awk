# Prints the first line in which the files WANT and GOT differ. The numbers on a line that starts
# with ~ may differ by the relative `tolerance`. It is called only for files that are not the same.

function magnitude(x) {
  return x < 0 ? -x : x
}

function are_close(a, b) {
  return a ~ /^[-+]?[.0-9]/ && b ~ /^[-+]?[.0-9]/ &&
      magnitude(a - b) <= tolerance * (magnitude(a) > magnitude(b) ? magnitude(a) : magnitude(b))
}

function agree(want, got,    a, b, count, i) {
  if (want "" == got "")
    return 1
  count = split(substr(want, 2), a)
  if (!(tolerance + 0) || want !~ /^~/ || got !~ /^~/ || count != split(substr(got, 2), b))
    return 0
  for (i = 1; i <= count; i++)
    if (a[i] "" != b[i] "" && !are_close(a[i], b[i]))
      return 0
  return tolerated = 1
}

function next_line(file,    line) {
  return (getline line <file) > 0 ? line : END_OF_OUTPUT
}

BEGIN {
  END_OF_OUTPUT = "<end of output>"
  for (number = 1; want != END_OF_OUTPUT; number++) {
    want = next_line(ENVIRON["WANT"])
    got = next_line(ENVIRON["GOT"])
    if (!agree(want, got)) {
      print "output line " number " is '" got "'; " reference " has '" want "'"
      exit
    }
  }
  if (!tolerated)
    print "the output differs from that of " reference
}

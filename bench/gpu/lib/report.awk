# Reads a STENCIL_REPORT file, which has each row on a line of its own.

# The value of a member on the current line, without its quotes; empty if it is absent or null.
function member(name,    text) {
  if (!match($0, "\"" name "\": (\"([^\"\\\\]|\\\\.)*\"|[-+.0-9eE]+)"))
    return ""
  text = substr($0, RSTART + length(name) + 4, RLENGTH - length(name) - 4)
  return text ~ /^"/ ? substr(text, 2, length(text) - 2) : text + 0
}

function is_row() {
  return member("device") != ""
}

# Whether the row is that of `device`, in which a missing number means any.
function is_on_device() {
  return index(member("device") ":", device ":") == 1
}

function place() {
  return member("device") (member("reason") == "" ? "" : " (" member("reason") ")")
}

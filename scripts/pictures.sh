# shellcheck shell=bash
# `./dev pictures`: draws the sample frames, and from them the pictures of docs/images.md.

# Arguments: the checkout and its build directory.
draw_pictures() {
  local examples=$1/examples/image pictures=$1/docs/images programs=$2/pictures source name
  mkdir -p "$pictures" "$programs"
  for source in "$examples"/*.c; do
    "clang-$STENCIL_LLVM" -O2 "-fplugin=$2/stencil.so" -fplugin-arg-stencil-targets=none "$source" -lpng -lm \
      -o "$programs/$(basename "$source" .c)"
  done
  cd "$examples" || return
  "$programs/sample" sample.png 240 180 0
  "$programs/sample" sample-later.png 240 180 1
  for name in gaussian sobel unsharp median bilateral harris pyramid equalise life; do
    "$programs/$name" sample.png "$pictures/$name.png"
  done
  "$programs/flow" sample.png sample-later.png "$pictures/flow.png"
  "$programs/mandelbrot" "$pictures/mandelbrot.png" 240 180
}

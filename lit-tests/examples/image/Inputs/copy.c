// Reads a picture and writes it again.
#include "examples/image/picture.h"

int main(int argc, char **argv) {
  Picture picture = read_picture(argv[1]);
  write_picture(argv[2], picture);
  free(picture.pixels);
  return 0;
}

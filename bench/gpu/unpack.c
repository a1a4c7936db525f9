// Decompresses gzip data from standard input, so that the bundle needs no gzip.
#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

int main(void) {
  static char buffer[1 << 16];
  gzFile in = gzdopen(STDIN_FILENO, "rb");
  int size = -1;
  while (in && (size = gzread(in, buffer, sizeof buffer)) > 0)
    if (fwrite(buffer, (size_t)size, 1, stdout) != 1)
      return 1;
  return size != 0 || gzdirect(in) || gzclose(in) != Z_OK || fclose(stdout) != 0;
}

// Unpacks the bundle's programs from standard input into the current directory, so that it needs
// neither xz nor tar. The xz stream holds a line "SIZE NAME" and then the bytes of each program.
#include <lzma.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static ssize_t decompress(void *cookie, char *to, size_t size) {
  static uint8_t buffer[1 << 16];
  lzma_stream *stream = cookie;
  stream->next_out = (uint8_t *)to;
  stream->avail_out = size;
  lzma_ret status = LZMA_OK;
  while (status == LZMA_OK && stream->avail_out == size) {
    if (!stream->avail_in && !feof(stdin) && !ferror(stdin)) {
      stream->next_in = buffer;
      stream->avail_in = fread(buffer, 1, sizeof buffer, stdin);
    }
    status = lzma_code(stream, LZMA_RUN);
  }
  return status == LZMA_OK || status == LZMA_STREAM_END ? (ssize_t)(size - stream->avail_out) : -1;
}

static void require(int holds, const char *fault) {
  if (!holds) {
    fprintf(stderr, "unpack: %s\n", fault);
    exit(1);
  }
}

int main(void) {
  static const char damaged[] = "the archive is damaged";
  lzma_stream stream = LZMA_STREAM_INIT;
  FILE *in = fopencookie(&stream, "r", (cookie_io_functions_t){.read = decompress});
  require(in && lzma_stream_decoder(&stream, UINT64_MAX, 0) == LZMA_OK, "out of memory");
  for (char line[256], *name; fgets(line, sizeof line, in);) {
    size_t size = strtoul(line, &name, 10);
    require(*name++ == ' ', damaged);
    name[strcspn(name, "\n")] = '\0';
    char *bytes = malloc(size);
    require(bytes && fread(bytes, size, 1, in) == 1, damaged);
    FILE *out = fopen(name, "wb");
    require(out && fwrite(bytes, size, 1, out) == 1 && fclose(out) == 0 && chmod(name, 0700) == 0,
            "a program cannot be written");
    free(bytes);
  }
  require(!ferror(in), damaged);
  return 0;
}

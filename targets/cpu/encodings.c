#include "targets/cpu/encodings.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct writer {
  FILE *out;
  const char *held; // the last statement, whose comments may go on
  size_t held_length;
  bool is_in_string;
};

static void write_held(struct writer *writer) {
  if (!writer->held_length)
    return;
  fprintf(writer->out, "%s%.*s\n", writer->is_in_string ? "\"\n" : "", (int)writer->held_length,
          writer->held);
  *writer = (struct writer){.out = writer->out};
}

// The list is as "0x48,0x8d,0x05,A,A,A,A]", with a letter for what the assembler fills in.
static void write_bytes(struct writer *writer, const char *list) {
  if (list[strspn(list, "0123456789abcdefx,")] != ']')
    return;
  fputs(writer->is_in_string ? "" : "\t.ascii \"", writer->out);
  *writer = (struct writer){.out = writer->out, .is_in_string = true};
  for (char *end; list[-1] != ']'; list = end + 1) {
    int byte = (int)strtol(list, &end, 16);
    fprintf(writer->out, isascii(byte) && isalnum(byte) ? "%c" : "\\%03o", byte);
  }
}

char *encodings_use(const char *text) {
  static const char mark[] = "# encoding: [";
  char *result = NULL;
  size_t size;
  struct writer writer = {.out = open_memstream(&result, &size)};
  if (!writer.out)
    return NULL;
  for (const char *line = text, *end; *line; line = end + (*end == '\n')) {
    end = strchrnul(line, '\n');
    size_t indent = strspn(line, "\t ");
    bool has_string = !strncmp(line + indent, ".asci", strlen(".asci"));
    size_t length = strcspn(line, has_string ? "\n" : "#\n");
    const char *comment = line + length;
    while (length && isblank((unsigned char)line[length - 1]))
      length--;
    if (length) {
      write_held(&writer);
      writer.held = line;
      writer.held_length = length;
    }
    if (!strncmp(comment, mark, strlen(mark)))
      write_bytes(&writer, comment + strlen(mark));
  }
  write_held(&writer);
  fputs(writer.is_in_string ? "\"\n" : "", writer.out);
  fclose(writer.out);
  return result;
}

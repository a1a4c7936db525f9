#include "rt/report/refused.h"

#include "rt/abi/refused.h"
#include "rt/base/notes.h"
#include "rt/report/output.h"

#include <string.h>

struct writer {
  FILE *out;
  const char *separator; // null for text
};

static bool write_loop(void *context, const char *file) {
  struct writer *writer = context;
  FILE *out = writer->out;
  const char *line = strchr(file, 0) + 1, *function = strchr(line, 0) + 1;
  const char *reason = strchr(function, 0) + 1;
  if (!writer->separator) {
    fprintf(out, "%s:%s in %s was refused: %s\n", file, line, function, reason);
    return false;
  }
  fprintf(out, "%s\n  {", writer->separator);
  output_string(out, "file", file);
  fprintf(out, ", \"line\": %s, ", line);
  output_string(out, "function", function);
  fputs(", ", out);
  output_string(out, "reason", reason);
  fputc('}', out);
  writer->separator = ",";
  return false;
}

void refused_write(FILE *out, bool as_json) {
  notes_search(STENCIL_REFUSED_NOTE, write_loop, &(struct writer){out, as_json ? "" : NULL});
}

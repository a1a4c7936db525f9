#include "rt/report/output.h"

#include "rt/base/ranks.h"
#include "rt/base/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char directory[PATH_MAX];

// Replaces %p and %r. Returns false, with errno set, if the name is too long.
static bool expand_name(char path[PATH_MAX], const char *name) {
  size_t used = *name != '/' && *directory ? (size_t)snprintf(path, PATH_MAX, "%s/", directory) : 0;
  for (; *name && used < PATH_MAX; name++) {
    if (name[0] == '%' && (name[1] == 'p' || name[1] == 'r'))
      used += (size_t)snprintf(path + used, PATH_MAX - used, "%ld",
                               *++name == 'p' ? (long)getpid() : (long)ranks_world());
    else
      used += (size_t)snprintf(path + used, PATH_MAX - used, "%c", *name);
  }
  errno = ENAMETOOLONG;
  return used < PATH_MAX;
}

// The number of a file that the process has open, if the path stands for one; or else -1.
static int descriptor_named(const char *path) {
  const char *number = !strcmp(path, "/dev/stdout")           ? "1"
                       : !strcmp(path, "/dev/stderr")         ? "2"
                       : !strncmp(path, "/dev/fd/", 8)        ? path + 8
                       : !strncmp(path, "/proc/self/fd/", 14) ? path + 14
                                                              : "";
  size_t digits = strspn(number, "0123456789");
  return digits && digits < 10 && !number[digits] ? (int)strtol(number, NULL, 10) : -1;
}

// Opening such a path anew would empty the file, or write over what the program writes to it.
static FILE *open_path(const char *path, const char *mode) {
  int descriptor = descriptor_named(path);
  if (descriptor < 0)
    return fopen(path, mode);
  fflush(descriptor == STDOUT_FILENO ? stdout : stderr);
  descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  return descriptor < 0 ? NULL : fdopen(descriptor, "w");
}

// Better to learn of a bad name now than after the run.
void output_check(const char *variable, const char *name) {
  if (!getcwd(directory, sizeof directory))
    directory[0] = 0;
  char path[PATH_MAX];
  FILE *out = expand_name(path, name) ? open_path(path, "ae") : NULL;
  if (out)
    fclose(out);
  else if (errno != ENOMEM)
    settings_fail("%s is '%s', which cannot be written: %s", variable, name, strerror(errno));
}

void output_write(const char *what, const char *name, void (*write)(FILE *out)) {
  char path[PATH_MAX];
  FILE *out = expand_name(path, name) ? open_path(path, "we") : NULL;
  if (out)
    write(out);
  bool failed = !out || ferror(out);
  if ((out && fclose(out) != 0) || failed)
    fprintf(stderr, "stencil: cannot write the %s to '%s': %s\n", what, path, strerror(errno));
}

// The length of the well-formed UTF-8 sequence of several bytes at `text`, or zero.
static int sequence_length(const unsigned char *text) {
  int length = text[0] > 0xf4    ? 0
               : text[0] >= 0xf0 ? 4
               : text[0] >= 0xe0 ? 3
               : text[0] >= 0xc2 ? 2
                                 : 0;
  unsigned least = text[0] == 0xe0 ? 0xa0 : text[0] == 0xf0 ? 0x90 : 0x80;
  unsigned most = text[0] == 0xed ? 0x9f : text[0] == 0xf4 ? 0x8f : 0xbf;
  for (int i = 1; i < length; i++, least = 0x80, most = 0xbf)
    if (text[i] < least || text[i] > most)
      return 0;
  return length;
}

// A byte that is not UTF-8 is taken for Latin-1.
void output_string(FILE *out, const char *name, const char *string) {
  fprintf(out, "\"%s\": %s", name, string ? "\"" : "null");
  if (!string)
    return;
  for (const unsigned char *text = (const unsigned char *)string; *text;) {
    int length = sequence_length(text);
    if (length)
      fwrite(text, 1, (size_t)length, out);
    else if (*text < ' ' || *text > '~')
      fprintf(out, "\\u%04x", *text);
    else
      fprintf(out, *text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
    text += length ? length : 1;
  }
  fputc('"', out);
}

// In integers, because the program's locale may have another decimal point.
const char *output_decimal(char text[32], int64_t number, int places) {
  int64_t unit = 1, size = number < 0 ? 0 : number;
  for (int i = 0; i < places; i++)
    unit *= 10;
  snprintf(text, 32, "%" PRId64 ".%0*" PRId64, size / unit, places, size % unit);
  return text;
}

#include "rt/settings.h"

#include "rt/machine.h"
#include "rt/threads.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct settings settings;

void settings_fail(const char *format, ...) {
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fprintf(stderr, "stencil: %s\n", message);
  // Not exit: a handler of the program might launch, and would wait for locks that this holds.
  fflush(stdout);
  _exit(EXIT_FAILURE);
}

const char *settings_variable(const char *name) {
  const char *value = secure_getenv(name), *copy = value && *value ? strdup(value) : NULL;
  return copy || !value || !*value ? copy : value;
}

static void read_check(void) {
  const char *text = secure_getenv("STENCIL_CHECK");
  settings.check = text && strcmp(text, "1") == 0;
  if (text && *text && !settings.check && strcmp(text, "0") != 0)
    settings_fail("STENCIL_CHECK is '%s', but must be 1 or 0", text);
}

bool settings_check(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_check);
  return settings.check;
}

static int read_threads(void) {
  const char *text = getenv("STENCIL_THREADS");
  if (!text || !*text)
    return machine_threads();
  char *end;
  long threads = strtol(text, &end, 10);
  if (*end || threads < 1 || threads > THREADS_MAX)
    settings_fail("STENCIL_THREADS is '%s', but must be a number from 1 to %d", text, THREADS_MAX);
  return (int)threads;
}

static enum stencil_cpu_level read_cpu_level(void) {
  static const char *const names[STENCIL_CPU_LEVELS] = {"baseline", "avx2", "avx512"};
  enum stencil_cpu_level best = machine_cpu_level();
  const char *text = getenv("STENCIL_VECTORS");
  if (!text || !*text)
    return best;
  for (enum stencil_cpu_level level = 0; level < STENCIL_CPU_LEVELS; level++)
    if (strcmp(text, names[level]) == 0)
      return level < best ? level : best;
  settings_fail("STENCIL_VECTORS is '%s', but must be baseline, avx2 or avx512", text);
}

// size = number ["K" | "M"]
static int64_t read_size(const char **text) {
  char *end;
  int64_t size = strtoll(*text, &end, 10);
  int shift = *end == 'K' ? 10 : *end == 'M' ? 20 : 0;
  *text = end + (shift != 0);
  return size < 1 || size > (int64_t)1 << (40 - shift) ? 0 : size << shift;
}

// caches = size "," size
static void read_caches(void) {
  const char *text = getenv("STENCIL_CACHES"), *rest = text;
  if (!text || !*text) {
    settings.level2_bytes = machine_cache_bytes(2);
    settings.level3_bytes = machine_level3_share(settings.threads);
    return;
  }
  settings.level2_bytes = read_size(&rest);
  bool has_comma = *rest == ',';
  rest += has_comma;
  settings.level3_bytes = read_size(&rest);
  if (!settings.level2_bytes || !has_comma || !settings.level3_bytes || *rest)
    settings_fail("STENCIL_CACHES is '%s', but must be two sizes, as in 512K,32M", text);
}

void settings_read(void) {
  settings.device = settings_variable("STENCIL_DEVICE");
  if (!settings.device)
    settings.device = "auto";
  const char *report = getenv("STENCIL_REPORT");
  settings.report = report && strcmp(report, "0") != 0 ? settings_variable("STENCIL_REPORT") : NULL;
  settings.trace = settings_variable("STENCIL_TRACE");
  if (settings.trace && !settings.report)
    settings.report = "";
  settings.threads = read_threads();
  settings.cpu_level = read_cpu_level();
  read_caches();
}

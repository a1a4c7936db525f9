#include "rt/base/settings.h"

#include "rt/base/arch.h"
#include "rt/base/machine.h"
#include "rt/base/numbers.h"
#include "rt/base/threads.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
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

static char *_Atomic copies[8];

const char *settings_variable(const char *name) {
  static atomic_uint count;
  const char *value = secure_getenv(name);
  char *copy = value && *value ? strdup(value) : NULL;
  copies[count++ % (sizeof copies / sizeof *copies)] = copy;
  return copy || !value || !*value ? copy : value;
}

void settings_free(void) {
  settings.device = "serial";
  settings.report = settings.trace = NULL;
  for (size_t i = 0; i < sizeof copies / sizeof *copies; i++)
    free(atomic_exchange(&copies[i], NULL));
}

enum position { OFF, ON, NEITHER };

// Blanks around the word are ignored, such as the carriage return of a script from Windows.
static enum position read_switch(const char *name) {
  static const char blanks[] = " \t\r\n";
  static const char words[][6] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
  const char *text = secure_getenv(name);
  text = text ? text + strspn(text, blanks) : "";
  size_t length = strcspn(text, blanks);
  for (size_t i = 0;
       !text[length + strspn(text + length, blanks)] && i < sizeof words / sizeof *words; i++) {
    size_t same = 0;
    while (same < length && words[i][same] &&
           (text[same] | 0x20) == words[i][same]) // in any locale
      same++;
    if (same == length && (!length || !words[i][same]))
      return i % 2 ? ON : OFF;
  }
  return NEITHER;
}

// Null if it is off.
static const char *read_destination(const char *name, const char *when_on) {
  enum position position = read_switch(name);
  return position == OFF ? NULL : position == ON ? when_on : settings_variable(name);
}

static void read_check(void) {
  enum position position = read_switch("STENCIL_CHECK");
  settings.check = position == ON;
  if (position == NEITHER)
    settings_fail("STENCIL_CHECK is '%s', but must be 1 or 0", getenv("STENCIL_CHECK"));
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
  enum stencil_cpu_level best = arch_cpu_level();
  const char *text = getenv("STENCIL_VECTORS");
  if (!text || !*text)
    return best;
  for (enum stencil_cpu_level level = 0; level < STENCIL_CPU_LEVELS; level++)
    if (strcmp(text, arch_level_names[level]) == 0)
      return level < best ? level : best;
  settings_fail("STENCIL_VECTORS is '%s', but must be " ARCH_LEVELS_IN_WORDS, text);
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
    struct cache level3 = machine_cache(3);
    settings.level2_bytes = machine_level2_share(machine_cache(2), settings.threads,
                                                 max64(sysconf(_SC_NPROCESSORS_ONLN), 1));
    settings.level3_bytes = machine_level3_share(level3, settings.threads);
    settings.sharers = level3.sharers;
    return;
  }
  settings.level2_bytes = read_size(&rest);
  bool has_comma = *rest == ',';
  rest += has_comma;
  settings.level3_bytes = read_size(&rest);
  if (!settings.level2_bytes || !has_comma || !settings.level3_bytes || *rest)
    settings_fail("STENCIL_CACHES is '%s', but must be two sizes, as in 512K,32M", text);
}

static void read_step_work(void) {
  enum { USUAL = 1 << 15 };
  const char *text = getenv("STENCIL_STEP_WORK"), *rest = text;
  settings.forces_steps = text && *text;
  settings.step_work = settings.forces_steps ? read_size(&rest) : USUAL;
  if (settings.forces_steps && (!settings.step_work || *rest))
    settings_fail("STENCIL_STEP_WORK is '%s', but must be a positive number", text);
}

void settings_read(void) {
  settings.device = settings_variable("STENCIL_DEVICE");
  if (!settings.device)
    settings.device = "auto";
  settings.report = read_destination("STENCIL_REPORT", "1");
  settings.trace = read_destination("STENCIL_TRACE", "/dev/stderr");
  if (settings.trace && !settings.report)
    settings.report = "";
  settings.threads = read_threads();
  settings.cpu_level = read_cpu_level();
  read_caches();
  read_step_work();
}

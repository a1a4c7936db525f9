#include "rt/choice/disable.h"

#include "rt/base/process.h"
#include "rt/base/settings.h"
#include "rt/base/signals.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ITEMS = 1024 };

static struct item {
  const char *text;
  int file_length, length;
  int64_t line;
  atomic_bool matched;
} items[MAX_ITEMS];
static int item_count;
static pid_t reader;

// The outermost region that is disabled, while this thread is in it.
static __thread struct {
  const struct item *item;
  uintptr_t frame;
} region;

static void name_unmatched(void) {
  for (const struct item *item = items; getpid() == reader && item < items + item_count; item++)
    if (!item->matched)
      fprintf(stderr, "stencil: STENCIL_DISABLE names '%.*s', where no region or nest ran\n",
              item->length, item->text);
}

// item = file ":" line
static void read_item(const char *text, size_t length) {
  while (length && text[length - 1] == ' ')
    length--;
  const char *colon = memrchr(text, ':', length);
  char *end = NULL;
  int64_t line = colon && colon[1] >= '0' && colon[1] <= '9' ? strtoll(colon + 1, &end, 10) : 0;
  if (colon == text || line < 1 || line > UINT32_MAX || end != text + length)
    settings_fail("STENCIL_DISABLE has '%.*s', but must be a list such as heat.c:12,blur.c:40",
                  (int)length, text);
  if (item_count == MAX_ITEMS)
    settings_fail("STENCIL_DISABLE names more than %d places", MAX_ITEMS);
  items[item_count++] = (struct item){text, (int)(colon - text), (int)length, line, false};
}

// list = item {"," item}
static void read_list(void) {
  const char *text = settings_variable("STENCIL_DISABLE");
  item_count = 0; // a child that was forked during this runs it again
  if (!text) {
    __atomic_store_n(&__stencil_runtime_may_disable, 0, __ATOMIC_RELAXED);
    return;
  }
  do {
    text += strspn(text, " ");
    size_t length = strcspn(text, ",");
    read_item(text, length);
    text += length;
  } while (*text++);
  reader = getpid();
  process_call_last(name_unmatched);
}

bool disable_is_on(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  signals_hold();
  pthread_once(&once, read_list);
  return item_count;
}

// Shortens a path by its last name, and returns that name's length. A leading "." or ".." tells
// nothing, so counts as the start.
static size_t take_name(const char *path, size_t *length) {
  while (*length && path[*length - 1] == '/')
    --*length;
  size_t end = *length;
  while (*length && path[*length - 1] != '/')
    --*length;
  return strspn(path + *length, ".") >= end - *length ? 0 : end - *length;
}

// Either path may start further down than the other.
static bool is_same_file(const struct item *item, const char *file) {
  size_t ours = (size_t)item->file_length, theirs = strlen(file);
  for (bool any = false;; any = true) {
    size_t length = take_name(item->text, &ours), other = take_name(file, &theirs);
    if (!length || !other)
      return any;
    if (length != other || memcmp(item->text + ours, file + theirs, length) != 0)
      return false;
  }
}

static const struct item *match(const char *file, int64_t first_line, int64_t last_line) {
  const struct item *found = NULL;
  for (struct item *item = items; item < items + item_count; item++)
    if (first_line <= item->line && item->line <= last_line && is_same_file(item, file)) {
      item->matched = true;
      found = item;
    }
  return found;
}

bool disable_begin(const char *file, int64_t first_line, int64_t last_line, uintptr_t frame) {
  const struct item *item = disable_is_on() ? match(file, first_line, last_line) : NULL;
  if (region.item && frame <= region.frame) // or else a longjmp has left that one
    return false;
  region.item = item;
  region.frame = frame;
  return item;
}

void disable_end(void) {
  region.item = NULL;
}

bool disable_allows(struct launch *launch) {
  if (!item_count)
    return true;
  const struct item *item = match(launch->nest->file, launch->nest->line, launch->nest->line);
  item = item ? item : region.item;
  return !item || launch_refuse(launch, "STENCIL_DISABLE names %.*s", item->length, item->text);
}

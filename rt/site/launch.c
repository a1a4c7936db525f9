#include "rt/site/launch.h"

#include "rt/base/signals.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool launch_refuse(struct launch *launch, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(launch->reason, sizeof launch->reason, format, arguments);
  va_end(arguments);
  return false;
}

void *launch_allocate(struct launch *launch, size_t bytes) {
  size_t rounded = (bytes / sizeof(max_align_t) + 1) * sizeof(max_align_t);
  if (bytes < launch->room_bytes && rounded <= launch->room_bytes - launch->room_used)
    return launch->room + (launch->room_used += rounded) - rounded;
  signals_hold();
  return malloc(bytes);
}

void launch_free(const struct launch *launch, void *memory) {
  if (memory && !launch_has_in_room(launch, memory))
    free(memory);
}

void launch_move(struct launch *to, struct launch *from, int64_t *words) {
  *to = *from;
  to->inspection.words = to->words =
      memcpy(words, from->words, (size_t)from->nest->state_first * sizeof *words);
  to->before_probe = NULL;
  to->pause = NULL;
  to->room_bytes = to->room_used = 0;
  from->counts = NULL;
}

int64_t launch_points_of(const struct stencil_nest *nest, const int64_t *words) {
  int64_t points = 1;
  for (int depth = 0; depth < nest->band; depth++)
    if (__builtin_mul_overflow(points, words[nest->loops[depth].count], &points))
      return INT64_MAX;
  return points;
}

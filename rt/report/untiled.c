#include "rt/report/untiled.h"

#include "rt/report/table.h"
#include "rt/site/site.h"

#include <inttypes.h>
#include <string.h>

__thread struct cause untiled_cause;

// A vote that needs one counter: any cause of more than half of the launches wins.
void untiled_add(struct report_row *row, struct cause cause, bool is_large) {
  if (!row)
    return;
  if (!cause.why)
    cause = (struct cause){"a directive, or the runtime itself, ran the queue", .is_own = true};
  uintptr_t key = (uintptr_t)cause.why ^ (uintptr_t)cause.nest << 1;
  shared_lock();
  row->untiled.launches++;
  row->untiled.is_large |= is_large;
  if (row->untiled.votes > 0) {
    row->untiled.votes += row->untiled.key == key ? 1 : -1;
  } else {
    row->untiled.votes = 1;
    row->untiled.key = key;
    if (cause.nest || cause.is_own)
      snprintf(row->untiled.text, sizeof row->untiled.text, "%s:%" PRId64 ": %s",
               cause.nest ? cause.nest->file : row->file, cause.nest ? cause.nest->line : row->line,
               cause.why);
    else
      snprintf(row->untiled.text, sizeof row->untiled.text, "%s", cause.why);
  }
  shared_unlock();
}

// Two nests of one step may share tiles, and still miss most of the gain.
const char *untiled_text(struct report_row *row) {
  bool is_serial = !strcmp(row->device, "serial");
  if ((!is_serial && strcmp(row->device, "cpu") != 0) ||
      (2 * row->tiled > row->launches &&
       (row->launches <= 2 || 2 * row->untiled.launches <= row->launches)))
    return NULL;
  if (!row->untiled.launches)
    snprintf(row->untiled.text, sizeof row->untiled.text, "%s:%" PRId64 ": %s", row->file,
             row->line, is_serial ? "it ran its original loop" : "no other launch can follow it");
  return row->untiled.text;
}

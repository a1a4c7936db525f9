// A setup is forgotten once its tables change, and its notes go with it.
#include "rt/gpu/kept_rows.h"

#include "rt/legality/setups.h"

#include <stdlib.h>
#include <string.h>

struct kept_rows {
  struct setup_note note; // first, so that the setup can free this
  const struct stencil_access *access;
  struct pattern pattern;
  int64_t rows[];
};

struct pattern kept_rows_pattern(const struct launch *launch, const struct view *view) {
  struct setup *setup =
      view->spread_count && launch->is_kept ? setups_find(launch->nest, launch->words) : NULL;
  struct kept_rows *kept = setup ? (struct kept_rows *)setup->notes : NULL;
  while (kept && kept->access != view->access)
    kept = (struct kept_rows *)kept->note.next;
  struct pattern pattern = kept ? kept->pattern : pattern_of_view(launch, view, VIEW_TIGHT);
  size_t size = (size_t)pattern.row_count * sizeof *pattern.rows;
  if (kept) {
    if (!(pattern.rows = malloc(size)))
      return pattern_of_view(launch, view, VIEW_TIGHT);
    memcpy(pattern.rows, kept->rows, size);
  } else if (setup && size && (kept = malloc(sizeof *kept + size))) {
    *kept = (struct kept_rows){{setup->notes}, view->access, pattern};
    memcpy(kept->rows, pattern.rows, size);
    setup->notes = &kept->note;
  }
  return pattern;
}

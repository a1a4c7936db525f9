#include "rt/legality/sanitizers.h"

#include "rt/access/pattern.h"
#include "rt/legality/legality.h"

#include <stdlib.h>

// Null unless the program has the sanitizer.
__attribute__((weak)) void *asan_first_poisoned(const void *,
                                                size_t) __asm__("__asan_region_is_poisoned");
__attribute__((weak)) void tsan_read(const void *, size_t) __asm__("__tsan_read_range");
__attribute__((weak)) void tsan_write(const void *, size_t) __asm__("__tsan_write_range");

// A pattern that is not exact could show ThreadSanitizer a race that is none.
PART(verify) static bool show(struct launch *launch, const struct view *view) {
  if (view->wild)
    return !asan_first_poisoned;
  struct pattern pattern = pattern_of_view(launch, view, VIEW_TIGHT);
  struct ranges bytes = {0};
  if (asan_first_poisoned || pattern.exact)
    pattern_list(&pattern, RANGES_OF(view->low, view->high), &bytes);
  free(pattern.rows);
  bool clean = true;
  for (int64_t i = 0; clean && i < bytes.count; i++) {
    const void *first = pointer_to(bytes.items[i].low);
    size_t size = (size_t)(bytes.items[i].high - bytes.items[i].low);
    if (asan_first_poisoned)
      clean = !asan_first_poisoned(first, size);
    else
      (view_has(view, STENCIL_WRITE) ? tsan_write : tsan_read)(first, size);
  }
  ranges_free(&bytes);
  return clean;
}

bool sanitizers_are_on(void) {
  return asan_first_poisoned || (tsan_read && tsan_write);
}

bool sanitizers_allow(struct launch *launch) {
  if (!sanitizers_are_on())
    return true;
  legality_tighten(launch);
  for (int i = 0; i < launch->nest->access_count; i++) {
    const struct view *view = &launch->views[i];
    if (view_is_memory(view) && !show(launch, view))
      return launch_refuse(launch, "%s may touch memory that AddressSanitizer has poisoned",
                           launch->nest->text + view->access->name);
  }
  return true;
}

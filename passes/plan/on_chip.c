#include "passes/plan/on_chip.h"

#include "passes/describe/accesses.h"
#include "passes/plan/fusion.h"
#include "passes/plan/shape_search.h"

enum {
  MOST_BINS_BESIDE_RESULTS = 256,
  MOST_BIN_BYTES = 16 << 10,
  GUESSED_BINS = 1024,
  // A bordered window needs a second copy of the point, and a costly point gains little from one.
  MOST_COPIED_COST = 1200,
  MOST_COPIED_APPROX_COST = 300
};

bool on_chip_holds_type(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  unsigned bits = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
  return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ||
         bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

bool on_chip_can_stage(const struct nest *nest, const struct access *access) {
  return access->address && access->loop->depth == nest->grid - 1 &&
         access->array->private_index == STENCIL_NONE && on_chip_holds_type(access->type) &&
         LLVMGetAlignment(access->instruction) >= (unsigned)access->size &&
         map_get(&nest->needed, access->instruction);
}

// Widens a range of bytes from `origin` by those of an access, if they are known.
static bool add_reach(struct nest *nest, const struct access *access, const struct form *origin,
                      int64_t *low, int64_t *high) {
  const struct form *distance = form_add(&nest->forms, access->split.origin, -1, origin);
  __int128 first = form_constant_part(distance), last = first;
  if (!form_is_constant(distance) || accesses_strided(access))
    return false;
  EACH (term, access->split.terms) {
    if (!term.ranged || !form_is_constant(term.factor))
      return false;
    __int128 factor = form_constant_part(term.factor);
    first += factor * (factor < 0 ? term.high : term.low);
    last += factor * (factor < 0 ? term.low : term.high);
    if (first < INT32_MIN || last > INT32_MAX)
      return false;
  }
  *low = first < *low ? (int64_t)first : *low;
  *high = last + access->size > *high ? (int64_t)last + access->size : *high;
  return true;
}

// The bins that the subscripts can reach, or those of the variable. Where neither is known, the
// first few. This need not be right: an update outside them goes to global memory.
static struct bins find_bins(struct nest *nest, const struct array *array) {
  struct bins bins = {0};
  int64_t low = INT64_MAX, high = INT64_MIN;
  bool known = true;
  EACH (access, nest->accesses)
    if (access->array == array) {
      if (!bins.origin)
        bins = (struct bins){access->split.origin, .type = access->type, .size = access->size};
      known &= add_reach(nest, access, bins.origin, &low, &high);
    }
  if (!known || (array->object_size && array->object_size < high - low)) {
    bins.origin = form_of(&nest->forms, array->base, NULL);
    low = 0;
    high = array->object_size ? array->object_size : (int64_t)GUESSED_BINS * bins.size;
  }
  bins.origin = form_add(&nest->forms, bins.origin, low, form_constant(&nest->forms, 1));
  bins.count = bins.size ? (high - low) / bins.size : 0;
  return bins;
}

static void choose_bins(struct nest *nest) {
  EACH (array, nest->arrays) {
    if (array->private_index == STENCIL_NONE || array->private_kind == STENCIL_SCRATCH)
      continue;
    struct bins bins = find_bins(nest, array);
    int64_t bytes = bins.count * on_chip_bin_size(&bins);
    if (bytes == 0 || bytes > MOST_BIN_BYTES ||
        (on_chip_has_segments(nest) && bins.count > MOST_BINS_BESIDE_RESULTS))
      continue;
    nest->plan->bins[array->index] = memcpy(NEW(nest->arena, struct bins), &bins, sizeof bins);
    if (!shape_search_has_room(nest))
      nest->plan->bins[array->index] = NULL;
  }
}

static void add_to_window(struct nest *nest, struct window_search *search, struct access *access) {
  struct access_plan *planned = plan_for(nest, access);
  uint32_t mask = accesses_mask(nest, access);
  bool is_regular = accesses_is_regular(nest, access);
  EACH (window, nest->plan->windows)
    if (!planned->window && window->first->array == access->array &&
        window->first->type == access->type && window->mask == mask &&
        (window->bordered ? windows_is_separable(nest, access) &&
                                windows_guess_offsets(search, window->first, access)
                          : is_regular && windows_prove_offsets(search, window->first, access)))
      planned->window = window;
  if (!planned->window) {
    memset(planned->offsets, 0, sizeof planned->offsets);
    planned->window = NEW(nest->arena, struct window);
    *planned->window = (struct window){.first = access,
                                       .mask = mask,
                                       .bordered = !is_regular,
                                       .dense = windows_is_dense(search, access)};
    PUSH(nest->arena, nest->plan->windows, planned->window);
  }
  struct window *window = planned->window;
  window->accesses++;
  for (int depth = 0; depth < nest->grid; depth++) {
    int offset = planned->offsets[depth];
    window->low[depth] = offset < window->low[depth] ? offset : window->low[depth];
    window->high[depth] = offset > window->high[depth] ? offset : window->high[depth];
  }
}

// Keeps the windows that have reuse, as far as they fit.
static void choose_windows(struct nest *nest) {
  typeof(nest->plan->windows) found = nest->plan->windows, *kept = &nest->plan->windows;
  kept->count = 0;
  EACH (window, found) {
    kept->items[kept->count++] = window;
    bool keeps =
        memcmp(window->low, window->high, sizeof window->low) != 0 && shape_search_has_room(nest);
    kept->count -= !keeps;
    EACH (access, nest->accesses)
      if (plan_for(nest, access)->window == window) {
        plan_for(nest, access)->window = keeps ? window : NULL;
        plan_for(nest, access)->frozen |= keeps;
      }
  }
}

// A window must be frozen. In an array that the nest also writes, as `u[t % 2]`, it is if it lies
// apart from the stores and each point is sure to read it: or else the loops would not be parallel.
static bool may_join_window(struct nest *nest, struct window_search *search,
                            struct access *access) {
  if (access->is_write || !on_chip_can_stage(nest, access))
    return false;
  EACH (store, nest->accesses)
    if (store->is_write && store->array == access->array &&
        (!access->always || !accesses_is_regular(nest, access) ||
         !accesses_is_regular(nest, store) || windows_prove_offsets(search, store, access)))
      return false;
  return true;
}

void on_chip_plan(struct nest *nest) {
  if (nest->plan->why_no_gpu)
    return;
  choose_bins(nest);
  int most_cost = nest->clauses->approx ? MOST_COPIED_APPROX_COST : MOST_COPIED_COST;
  // Bordered windows come first, since their centre often has no term.
  struct window_search *search = windows_start(nest);
  EACH (access, nest->accesses)
    if (access->split.terms.count && may_join_window(nest, search, access) &&
        nest_point_cost(nest) <= most_cost && windows_is_separable(nest, access))
      add_to_window(nest, search, access);
  EACH (access, nest->accesses)
    if (accesses_is_regular(nest, access) && may_join_window(nest, search, access))
      add_to_window(nest, search, access);
  choose_windows(nest);
  nest->plan->fusion = fusion_find(nest, search);
}

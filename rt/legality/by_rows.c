// Each access is cut into rows. Memory is cut into granules of about a written row's length, and
// the written rows are hashed by the granules that they touch. So each row finds in constant time
// the written ones whose hulls meet its own, and only for those pairs are views built and compared.
//
// In loops that are blocked by hand, only the last blocks differ from the rest. So *coarse* rows
// are tried first: along each loop of the band, the last iteration is one and all others are one.
#include "rt/legality/by_rows.h"

#include "rt/access/inspect.h"
#include "rt/base/clock.h"
#include "rt/base/ranges.h"
#include "rt/legality/conflict.h"
#include "rt/legality/overhangs.h"

#include <stdlib.h>

enum { MAX_ROWS = 1 << 25, KEPT_VIEWS = 1 << 14, FREE_STEPS = 1 << 26, STEPS_PER_ROW = 32 };
enum { ROW_NANOSECONDS = 10, PAIR_NANOSECONDS = 120 };

struct row {
  struct range hull; // empty if the access skips the row
  int32_t access, number;
};

struct search {
  struct launch *launch;
  bool is_coarse;
  struct row *rows; // the written ones, and then those of one read
  int64_t written, steps_left;
  struct range hull; // of the written ones
  int shift;         // from an address to its granule
  int64_t buckets;   // a power of two
  // A bucket is a list of links. Indices are from one, so that zero ends it.
  uint32_t *heads, link_count;
  struct link {
    uint32_t row, next;
  } *links;
  struct kept_view {
    int64_t row; // from one
    struct view view;
  } *kept;
};

// Single points would cost more than running the loop.
static uint32_t unless_points(uint32_t mask, const struct view *view) {
  return mask == (1u << view->box.depth) - 1 ? mask >> 1 : mask;
}

uint32_t rows_mask(const struct launch *launch, const struct view *view) {
  const struct stencil_nest *nest = launch->nest;
  const struct stencil_access *access = view->access;
  uint32_t mask = 0, table = 0;
  for (const struct stencil_term *term = access->terms; term < access->terms + access->term_count;
       term++)
    if (term->probe != STENCIL_NONE && (view->spread_count || view->wild))
      *(term->is_row ? &table : &mask) |= nest->probes[term->probe].mask;
  // Where within its row a read lies does not matter, if no write may come near.
  if (table && view_has(view, STENCIL_FROZEN) && !view_has(view, STENCIL_WRITE))
    return unless_points(table, view);
  mask |= table;
  for (int i = 0; i < access->guard_count; i++)
    if (__builtin_popcount(nest->probes[access->guards[i]].mask) > 1)
      mask |= nest->probes[access->guards[i]].mask;
  for (int loop = access->loop; loop != STENCIL_NONE; loop = nest->loops[loop].parent)
    if (nest->loops[loop].probe != STENCIL_NONE)
      mask |= nest->probes[nest->loops[loop].probe].mask;
  return unless_points(mask, view);
}

static uint32_t cut_mask(const struct search *search, const struct view *view) {
  return rows_mask(search->launch, view) &
         (search->is_coarse ? (1u << search->launch->nest->band) - 1 : ~0u);
}

static int64_t count_rows(const struct search *search, int access) {
  const struct view *view = &search->launch->views[access];
  uint32_t mask = cut_mask(search, view);
  return search->is_coarse ? 1 << __builtin_popcount(mask)
                           : min64(box_size(&view->box, mask), MAX_ROWS + 1);
}

static void build_row(struct view *row, const struct search *search, int access, int64_t number) {
  const struct view *whole = &search->launch->views[access];
  uint32_t mask = cut_mask(search, whole);
  struct box box = whole->box;
  for (int depth = box.depth - 1; depth >= 0; depth--) {
    struct span *span = &box.spans[depth];
    span->step = 1;
    if (!mask_has(mask, depth))
      continue;
    int64_t count = search->is_coarse ? 2 : span->last - span->first + 1;
    if (!search->is_coarse)
      span->first = span->last = span->first + number % count;
    else if (number % count)
      span->first = span->last;
    else
      span->last--;
    number /= count;
  }
  launch_spend(search->launch, VIEW_NANOSECONDS);
  view_build(row, search->launch, whole->access, &box, VIEW_TIGHT);
}

// The term that places the rows, if they differ in nothing else.
static const struct stencil_term *find_placing_term(const struct launch *launch,
                                                    const struct view *whole) {
  const struct stencil_nest *nest = launch->nest;
  const struct stencil_access *access = whole->access;
  const struct stencil_term *found = NULL;
  uint32_t mask = rows_mask(launch, whole), others = 0;
  for (const struct stencil_term *term = access->terms; term < access->terms + access->term_count;
       term++) {
    uint32_t own = term->probe == STENCIL_NONE ? 0 : nest->probes[term->probe].mask;
    if (!found && own && own == mask)
      found = term;
    else
      others |= own;
  }
  for (int i = 0; i < access->guard_count; i++)
    others |= nest->probes[access->guards[i]].mask;
  for (int loop = access->loop; loop != STENCIL_NONE; loop = nest->loops[loop].parent) {
    const struct stencil_loop *entry = &nest->loops[loop];
    others |= (uint32_t)(launch->words[access->strides[entry->depth]] != 0) << entry->depth;
    if (entry->probe != STENCIL_NONE)
      others |= nest->probes[entry->probe].mask | 1u << entry->depth;
  }
  return others & mask || whole->wild ? NULL : found;
}

// Fails if a row conflicts with itself. Rows that are alike need only one view between them.
static bool list_rows(const struct search *search, int access, struct row *rows, int64_t count) {
  struct launch *launch = search->launch;
  const struct view *whole = &launch->views[access];
  const struct stencil_term *term = search->is_coarse ? NULL : find_placing_term(launch, whole);
  // The values wait in the end of the list, which the rows reach only after they have been read.
  int64_t *values = (int64_t *)(rows + count) - count, known = STENCIL_ABSENT;
  if (term)
    inspect_record(launch, term->probe, &whole->box, values);
  struct view view = {.empty = true};
  for (int64_t i = 0; i < count; i++) {
    int64_t value = term ? values[i] : STENCIL_ABSENT, shift = 0;
    if (value != STENCIL_ABSENT && known != STENCIL_ABSENT) {
      shift = (value - known) * launch->words[term->factor];
    } else {
      build_row(&view, search, access, i);
      if (!launch_spend(launch, 0))
        return false;
      if (!view.empty && conflict_between(launch, &view, &view))
        return conflict_refuse(launch, &view, &view);
      known = value;
    }
    rows[i] = (struct row){view.empty ? (struct range){0}
                                      : (struct range){view.low + shift, view.high + shift},
                           access, (int32_t)i};
  }
  return true;
}

static bool refuse_as_too_many(struct launch *launch) {
  return launch_refuse(launch, "its accesses may overlap, and there are too many rows to check");
}

static bool refuse_for_memory(struct launch *launch) {
  return launch_refuse(launch, "there is no memory to check its rows");
}

static const struct view *written_view(struct search *search, int64_t index) {
  struct kept_view *kept = &search->kept[index % KEPT_VIEWS];
  if (kept->row != index + 1)
    build_row(&kept->view, search, search->rows[index].access, search->rows[index].number);
  kept->row = index + 1;
  return &kept->view;
}

// Compares a row with the written ones that are in the buckets, and adds it if it is one itself.
static bool visit(struct search *search, int64_t index) {
  const struct row *row = &search->rows[index];
  int64_t low = max64(row->hull.low, search->hull.low);
  int64_t high = min64(row->hull.high, search->hull.high);
  if (low >= high)
    return true;
  int64_t first = low >> search->shift, last = (high - 1) >> search->shift;
  struct view view;
  view.access = NULL;
  for (int64_t granule = first; granule <= min64(last, first + search->buckets - 1); granule++) {
    uint32_t *head = &search->heads[granule & (search->buckets - 1)];
    for (uint32_t at = *head; at; at = search->links[at].next) {
      search->steps_left--;
      launch_spend(search->launch, 2);
      struct range other = search->rows[search->links[at].row].hull;
      int64_t start = max64(low, other.low);
      // Two rows may share many granules, and are compared in the first.
      if (start >= min64(high, other.high) ||
          ((start >> search->shift) ^ granule) & (search->buckets - 1))
        continue;
      if (!view.access)
        build_row(&view, search, row->access, row->number);
      const struct view *write = written_view(search, search->links[at].row);
      if (!launch_spend(search->launch, PAIR_NANOSECONDS) ||
          (conflict_between(search->launch, write, &view) &&
           !overhangs_miss(search->launch, &view, write)))
        return conflict_refuse(search->launch, write, &view);
    }
    if (--search->steps_left < 0 || !launch_spend(search->launch, 0))
      return refuse_as_too_many(search->launch);
    if (index < search->written) {
      search->links[++search->link_count] = (struct link){(uint32_t)index, *head};
      *head = search->link_count;
    }
  }
  return true;
}

// A granule is longer than the mean row, so the rows take less than three links each.
static bool make_buckets(struct search *search) {
  double bytes = 0;
  for (const struct row *row = search->rows; row < search->rows + search->written; row++)
    if (row->hull.low < row->hull.high) {
      search->hull = (struct range){min64(search->hull.low, row->hull.low),
                                    max64(search->hull.high, row->hull.high)};
      bytes += (double)(row->hull.high - row->hull.low);
    }
  search->shift = 64 - __builtin_clzll((uint64_t)(int64_t)(bytes / (double)search->written) + 1);
  search->buckets = (int64_t)1 << (65 - __builtin_clzll((uint64_t)search->written));
  search->heads = calloc((size_t)search->buckets, sizeof *search->heads);
  search->links = calloc((size_t)(3 * search->written + 2), sizeof *search->links);
  search->kept = calloc((size_t)min64(search->written, KEPT_VIEWS), sizeof *search->kept);
  return (search->heads && search->links && search->kept) || refuse_for_memory(search->launch);
}

static bool visit_all(struct search *search, int64_t first, int64_t count) {
  for (int64_t index = first; index < first + count; index++)
    if (!visit(search, index))
      return false;
  return true;
}

static bool search_rows(struct search *search, const bool *suspects) {
  struct launch *launch = search->launch;
  int64_t listed = 0;
  for (int writes = 1; writes >= 0; writes--) {
    for (int access = 0; access < launch->nest->access_count; access++) {
      if (!suspects[access] || view_has(&launch->views[access], STENCIL_WRITE) != writes)
        continue;
      int64_t count = count_rows(search, access);
      if (!list_rows(search, access, search->rows + listed, count) ||
          (!writes && !visit_all(search, listed, count)))
        return false;
      listed += writes ? count : 0;
    }
    if (writes && !(make_buckets(search) && visit_all(search, 0, listed)))
      return false;
  }
  return true;
}

static bool check(struct launch *launch, const bool *suspects, bool is_coarse) {
  struct search search = {.launch = launch, .is_coarse = is_coarse, .hull = {INT64_MAX, INT64_MIN}};
  int64_t total = 0, most_read = 0;
  for (int access = 0; access < launch->nest->access_count; access++) {
    int64_t count = suspects[access] ? count_rows(&search, access) : 0;
    total += count;
    if (view_has(&launch->views[access], STENCIL_WRITE))
      search.written += count;
    else
      most_read = max64(most_read, count);
  }
  if (search.written == 0 || search.written + most_read > MAX_ROWS)
    return search.written == 0 || refuse_as_too_many(launch);
  if (!launch_spend(launch, ROW_NANOSECONDS * total))
    return false;
  search.steps_left = FREE_STEPS + STEPS_PER_ROW * total;
  search.rows = calloc((size_t)(search.written + most_read), sizeof *search.rows);
  bool clear = search.rows ? search_rows(&search, suspects) : refuse_for_memory(launch);
  free(search.rows);
  free(search.heads);
  free(search.links);
  free(search.kept);
  return clear;
}

bool rows_check(struct launch *launch, const bool *suspects) {
  bool may_be_blocks = launch->spent < 100 * MICROSECOND; // coarse rows cost as much again
  for (int access = 0; access < launch->nest->access_count; access++)
    may_be_blocks &= !suspects[access] || !launch->views[access].spread_count;
  if (may_be_blocks && check(launch, suspects, true))
    return true;
  launch->reason[0] = 0;
  return check(launch, suspects, false);
}

// A table may have been freed since it was copied. So its parts are compared in the order in which
// the nest finds them, a table before its rows; and a part that the nest might not read comes last,
// after a test of its pages.
#include "rt/legality/tables.h"

#include "rt/access/view.h"
#include "rt/base/arch.h"
#include "rt/base/sets.h"
#include "rt/base/share.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// A part has the gaps between elements that are no further apart than SHORT_STRIDE. The limits are
// by the values that the check has listed.
enum { SHORT_STRIDE = 128, FREE = 64, VALUES_PER_PART = 4, BYTES_PER_VALUE = 32 };
enum { UNSURE = TABLES_RANKS - 1, PART_BYTES = 1 << 14, THREAD_BYTES = 1 << 16 };

struct source {
  const struct stencil_access *access;
  struct box box;
  uint32_t mask; // of the loops that pick a part
  int rank;      // above those of the tables that lead to it
};

static struct source describe(const struct launch *launch, int index) {
  const struct stencil_nest *nest = launch->nest;
  const struct stencil_access *access = &nest->accesses[index];
  struct source source = {access, view_whole_box(launch, access->loop), 0, 0};
  bool is_sure = (access->flags & (STENCIL_ALWAYS | STENCIL_SPECULATED)) == STENCIL_ALWAYS &&
                 !(nest->flags & STENCIL_MAY_STOP);
  for (int depth = 0; depth < source.box.depth; depth++) {
    int64_t stride = launch->words[access->strides[depth]];
    source.mask |= (uint32_t)(stride > SHORT_STRIDE || stride < -SHORT_STRIDE) << depth;
  }
  for (int i = 0; i < access->term_count; i++) {
    int probe = access->terms[i].probe;
    is_sure &= probe != STENCIL_NONE;
    if (probe != STENCIL_NONE) {
      source.mask |= nest->probes[probe].mask;
      source.rank = (int)max64(source.rank, nest->probes[probe].source_count);
    }
  }
  source.rank = is_sure && source.rank < UNSURE ? source.rank : UNSURE;
  return source;
}

static void push_parts(struct launch *launch, const struct source *source, struct ranges *parts) {
  int64_t counters[STENCIL_MAX_DEPTH];
  box_first_point(&source->box, counters);
  do {
    struct box box = source->box;
    for (int depth = 0; depth < box.depth; depth++)
      if (mask_has(source->mask, depth))
        box.spans[depth].first = box.spans[depth].last = counters[depth];
    struct view view;
    view_build(&view, launch, source->access, &box, VIEW_TIGHT);
    if (!view.empty)
      ranges_push(parts, view.low, view.high);
  } while (box_next_point(&source->box, source->mask, counters));
}

// Returns how many parts they may have.
static int64_t mark_sources(const struct launch *launch, bool *is_source) {
  const struct stencil_nest *nest = launch->nest;
  int64_t parts = 0;
  for (int probe = 0; probe < nest->probe_count; probe++)
    for (int i = 0; launch->prepared[probe] && i < nest->probes[probe].source_count; i++) {
      int index = nest->sources[nest->probes[probe].first_source + i];
      struct source source = describe(launch, index);
      if (is_source[index] || box_is_empty(&source.box))
        continue;
      is_source[index] = true;
      parts += min64(box_size(&source.box, source.mask), INT32_MAX);
    }
  return parts;
}

// Sets where each rank starts in the list.
static void list_ranges(struct launch *launch, const bool *is_source, struct ranges *list,
                        int64_t *starts) {
  for (int rank = 0; rank < TABLES_RANKS; rank++) {
    struct ranges own = {list->items + list->count, 0, list->capacity - list->count};
    for (int index = 0; index < launch->nest->access_count; index++) {
      if (!is_source[index])
        continue;
      struct source source = describe(launch, index);
      if (source.rank == rank)
        push_parts(launch, &source, &own);
    }
    ranges_sort(&own);
    starts[rank + 1] = list->count += own.count;
  }
}

// Long ranges are cut, so that threads can share them.
static struct tables *copy_ranges(struct launch *launch, const struct range *ranges,
                                  const int64_t *starts, int64_t most) {
  int64_t bytes = 0, count = 0;
  for (int64_t i = 0; i < starts[TABLES_RANKS]; i++) {
    int64_t size = ranges[i].high - ranges[i].low;
    if (size > most - bytes ||
        (i >= starts[UNSURE] && !pages_readable(&launch->pages, ranges[i].low, size)))
      return NULL;
    bytes += size;
    count += divide_up(size, PART_BYTES);
  }
  int64_t offset = (int64_t)sizeof(struct tables) + count * (int64_t)sizeof(struct table_part);
  struct tables *tables = malloc((size_t)(offset + bytes));
  if (!tables)
    return NULL;
  *tables = (struct tables){.bytes = (size_t)(offset + bytes)};
  struct table_part *part = tables->parts;
  for (int rank = 0; rank < TABLES_RANKS; tables->starts[++rank] = part - tables->parts)
    for (const struct range *range = ranges + starts[rank]; range < ranges + starts[rank + 1];
         range++)
      for (int64_t at = range->low; at < range->high; at += PART_BYTES, offset += part++->size) {
        *part =
            (struct table_part){at, (int32_t)min64(PART_BYTES, range->high - at), (int32_t)offset};
        arch_move_unseen((char *)tables + offset, pointer_to(at), part->size);
      }
  return tables;
}

struct tables *tables_copy(struct launch *launch, size_t most_bytes) {
  bool is_source[launch->nest->access_count + 1];
  memset(is_source, 0, sizeof is_source);
  struct ranges list = {.capacity = mark_sources(launch, is_source)};
  if (list.capacity > FREE + launch->listed / VALUES_PER_PART ||
      !(list.items = malloc((size_t)(list.capacity + 1) * sizeof *list.items)))
    return NULL;
  int64_t starts[TABLES_RANKS + 1] = {0};
  list_ranges(launch, is_source, &list, starts);
  struct tables *tables =
      copy_ranges(launch, list.items, starts,
                  min64(BYTES_PER_VALUE * (FREE + launch->listed), (int64_t)most_bytes));
  free(list.items);
  return tables;
}

// Not memcmp: a sanitizer would take the gaps for the program's accesses.
typedef uint64_t chunk __attribute__((vector_size(16), aligned(1), may_alias));

static bool is_same(const char *a, const char *b, int64_t size) {
  chunk differences = {0};
  int64_t at = 0;
  for (; at + 32 <= size; at += 32)
    differences |= (*(const chunk *)(a + at) ^ *(const chunk *)(b + at)) |
                   (*(const chunk *)(a + at + 16) ^ *(const chunk *)(b + at + 16));
  if (size >= 32) {
    differences |= (*(const chunk *)(a + size - 32) ^ *(const chunk *)(b + size - 32)) |
                   (*(const chunk *)(a + size - 16) ^ *(const chunk *)(b + size - 16));
    at = size;
  }
  for (; at < size; at++)
    differences[0] |= (uint8_t)(a[at] ^ b[at]);
  return !(differences[0] | differences[1]);
}

struct comparison {
  const struct tables *tables;
  int rank;
  int64_t pieces;
  atomic_bool differs;
};

static void compare_piece(void *context, int thread, int64_t piece) {
  (void)thread;
  struct comparison *comparison = context;
  const struct tables *tables = comparison->tables;
  int64_t first = tables->starts[comparison->rank];
  int64_t count = tables->starts[comparison->rank + 1] - first;
  struct page_cache pages;
  if (comparison->rank == UNSURE)
    pages = (struct page_cache){0};
  for (const struct table_part *
           part = tables->parts + first + count * piece / comparison->pieces,
          *end = tables->parts + first + count * (piece + 1) / comparison->pieces;
       part < end; part++)
    if ((comparison->rank == UNSURE && !pages_readable(&pages, part->address, part->size)) ||
        !is_same((const char *)tables + part->offset, pointer_to(part->address), part->size)) {
      comparison->differs = true;
      return;
    }
}

bool tables_are_unchanged(const struct tables *tables, int threads) {
  struct comparison comparison = {.tables = tables};
  for (; comparison.rank < TABLES_RANKS && !comparison.differs; comparison.rank++) {
    const int64_t *starts = tables->starts + comparison.rank;
    if (starts[0] == starts[1])
      continue;
    int64_t bytes = tables->parts[starts[1] - 1].offset - tables->parts[starts[0]].offset;
    comparison.pieces = max64(1, min64(threads, bytes / THREAD_BYTES));
    if (comparison.pieces == 1)
      compare_piece(&comparison, 0, 0);
    else
      share_out((int)comparison.pieces, comparison.pieces, false, compare_piece, &comparison);
  }
  return !comparison.differs;
}

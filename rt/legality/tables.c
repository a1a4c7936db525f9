// A table may have been freed since it was copied. So its parts are compared in the order in which
// the nest finds them, a table before its rows; and a part that the nest might not read comes last,
// after a test of its pages.
#include "rt/legality/tables.h"

#include "rt/access/view.h"
#include "rt/base/arch.h"
#include "rt/base/sets.h"

#include <stdlib.h>
#include <string.h>

// A part has the gaps between elements that are no further apart than SHORT_STRIDE. The limits are
// by the values that the check has listed.
enum { SHORT_STRIDE = 128, UNSURE = 8, FREE = 64, VALUES_PER_PART = 4, BYTES_PER_VALUE = 32 };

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

// Returns how many parts they may have, or -1 if too many.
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
  return parts <= FREE + launch->listed / VALUES_PER_PART ? parts : -1;
}

static void list_parts(struct launch *launch, const bool *is_source, struct tables *tables,
                       int64_t room) {
  tables->count = 0;
  for (int rank = 0; rank <= UNSURE; rank++) {
    struct ranges parts = {tables->parts + tables->count, 0, room - tables->count};
    for (int index = 0; index < launch->nest->access_count; index++) {
      struct source source = describe(launch, index);
      if (is_source[index] && source.rank == rank)
        push_parts(launch, &source, &parts);
    }
    ranges_sort(&parts);
    tables->sure = tables->count;
    tables->count += parts.count;
  }
}

// Not memcpy or memcmp: a sanitizer would take the gaps for the program's accesses.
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

struct tables *tables_copy(struct launch *launch, size_t most_bytes) {
  bool is_source[launch->nest->access_count + 1];
  memset(is_source, 0, sizeof is_source);
  int64_t most = min64(BYTES_PER_VALUE * (FREE + launch->listed), (int64_t)most_bytes);
  int64_t room = mark_sources(launch, is_source), bytes = 0;
  struct tables *list =
      room < 0 ? NULL : malloc(sizeof *list + (size_t)room * sizeof(struct range));
  if (!list)
    return NULL;
  list_parts(launch, is_source, list, room);
  for (int64_t i = 0; i < list->count && bytes <= most; i++) {
    int64_t size = list->parts[i].high - list->parts[i].low;
    bool fits = size <= most &&
                (i < list->sure || pages_readable(&launch->pages, list->parts[i].low, size));
    bytes += fits ? size : most + 1;
  }
  list->bytes = sizeof *list + (size_t)list->count * sizeof(struct range) + (size_t)bytes;
  struct tables *tables = bytes <= most ? realloc(list, list->bytes) : NULL;
  if (!tables) {
    free(list);
    return NULL;
  }
  char *copy = (char *)(tables->parts + tables->count);
  for (const struct range *part = tables->parts; part < tables->parts + tables->count; part++) {
    arch_move_unseen(copy, pointer_to(part->low), part->high - part->low);
    copy += part->high - part->low;
  }
  return tables;
}

bool tables_are_unchanged(const struct tables *tables) {
  struct page_cache pages;
  if (tables->sure < tables->count)
    pages = (struct page_cache){0};
  const char *copy = (const char *)(tables->parts + tables->count);
  for (int64_t i = 0; i < tables->count; i++) {
    int64_t low = tables->parts[i].low, size = tables->parts[i].high - low;
    if ((i >= tables->sure && !pages_readable(&pages, low, size)) ||
        !is_same(copy, pointer_to(low), size))
      return false;
    copy += size;
  }
  return true;
}

// Dense inner dimensions are folded into the element, so a whole array is one step. The other
// pieces are gathered as they come and sorted once: rows from malloc come in any order, and
// inserting each in its place would be quadratic.
#include "rt/data/section.h"

#include "rt/abi/directives.h"
#include "rt/site/launch.h"

#include <stdlib.h>
#include <string.h>

void (*_Atomic section_before_table)(const struct ranges *pointers);

enum {
  HEADER_WORDS = sizeof(struct stencil_section) / sizeof(int64_t),
  DIMENSION_WORDS = sizeof(struct stencil_dimension) / sizeof(int64_t),
  MAX_STEPS = 1 << 23
};

struct pieces {
  struct ranges all; // in any order, and overlapping, until the end
  bool unsorted;
  int64_t steps;
};

static const struct stencil_section *header_of(struct sections list) {
  return (const struct stencil_section *)list.words;
}

static const struct stencil_dimension *dimensions_of(struct sections list) {
  return (const struct stencil_dimension *)(list.words + HEADER_WORDS);
}

struct sections section_take(struct sections *list) {
  struct sections first = {list->words, HEADER_WORDS + header_of(*list)->rank * DIMENSION_WORDS};
  list->words += first.count;
  list->count -= first.count;
  return first;
}

bool section_reads_tables(struct sections list) {
  while (list.count) {
    struct sections section = section_take(&list);
    for (int64_t i = 0; i < header_of(section)->rank; i++)
      if (dimensions_of(section)[i].loads)
        return true;
  }
  return false;
}

// Extends `range` by a piece that starts within it or at its end.
static bool absorb(struct range *range, struct range piece) {
  if (piece.low < range->low || piece.low > range->high)
    return false;
  if (piece.high > range->high)
    range->high = piece.high;
  return true;
}

static bool add_piece(struct pieces *pieces, int64_t address, int64_t size) {
  struct ranges *all = &pieces->all;
  struct range piece = {.low = address};
  if (address < 0 || __builtin_add_overflow(address, size, &piece.high))
    return false;
  if (all->count && absorb(&all->items[all->count - 1], piece))
    return true;
  pieces->unsorted |= all->count && address < all->items[all->count - 1].low;
  if (all->count == all->capacity) {
    struct range *larger = realloc(all->items, (size_t)(2 * all->count + 4) * sizeof *larger);
    if (!larger)
      return false;
    all->items = larger;
    all->capacity = 2 * all->count + 4;
  }
  all->items[all->count++] = piece;
  return true;
}

static bool add_elements(struct pieces *pieces, int64_t address, int64_t size,
                         const struct stencil_dimension *dimension, int64_t rank) {
  if (rank == 0)
    return add_piece(pieces, address, size);
  if (dimension->loads) {
    memcpy(&address, pointer_to(address), sizeof address);
    if (!address)
      return true;
  }
  int64_t last;
  if (dimension->count > MAX_STEPS || (pieces->steps += dimension->count) > MAX_STEPS ||
      __builtin_add_overflow(address, dimension->first, &address) ||
      __builtin_add_overflow(address, (dimension->count - 1) * dimension->step, &last))
    return false;
  if (rank > 1 && dimension[1].loads && section_before_table)
    section_before_table(RANGES_OF(address, last + (int64_t)sizeof(void *)));
  for (int64_t i = 0; i < dimension->count; i++)
    if (!add_elements(pieces, address + i * dimension->step, size, dimension + 1, rank - 1))
      return false;
  return true;
}

// Leaves a step that is not negative, and that can be multiplied by the count.
static bool make_ascending(struct stencil_dimension *dimension) {
  int64_t span;
  if (dimension->step == 0)
    dimension->count = 1;
  if (__builtin_mul_overflow(dimension->count - 1, dimension->step, &span))
    return false;
  return dimension->step >= 0 ||
         (!__builtin_add_overflow(dimension->first, span, &dimension->first) &&
          !__builtin_sub_overflow(0, dimension->step, &dimension->step) && span != INT64_MIN);
}

static bool add_section(struct pieces *pieces, struct sections section) {
  int64_t size = header_of(section)->element_size, rank = header_of(section)->rank;
  for (int64_t i = 0; i < rank; i++)
    if (dimensions_of(section)[i].count <= 0)
      return true;
  if (size <= 0)
    return true;
  struct stencil_dimension dimensions[rank + 1];
  for (int64_t i = 0; i < rank; i++) {
    dimensions[i] = dimensions_of(section)[i];
    if (!make_ascending(&dimensions[i]))
      return false;
  }
  for (; rank > 0; rank--) {
    struct stencil_dimension *last = &dimensions[rank - 1];
    if (last->count > 1 && last->step != size)
      break;
    if (__builtin_mul_overflow(size, last->count, &size))
      return false;
    last->count = 1;
    if (rank == 1 || last->loads)
      break;
    if (__builtin_add_overflow(last[-1].first, last->first, &last[-1].first))
      return false;
  }
  return add_elements(pieces, header_of(section)->address, size, dimensions, rank);
}

static int compare_lows(const void *a, const void *b) {
  int64_t left = ((const struct range *)a)->low, right = ((const struct range *)b)->low;
  return (left > right) - (left < right);
}

static void sort(struct ranges *all) {
  qsort(all->items, (size_t)all->count, sizeof *all->items, compare_lows);
  int64_t last = 0;
  for (int64_t i = 1; i < all->count; i++)
    if (!absorb(&all->items[last], all->items[i]))
      all->items[++last] = all->items[i];
  all->count = last + 1;
}

bool section_bind(struct sections list, struct ranges *ranges) {
  struct pieces pieces = {0};
  while (list.count)
    if (!add_section(&pieces, section_take(&list))) {
      ranges_free(&pieces.all);
      return false;
    }
  if (pieces.unsorted)
    sort(&pieces.all);
  *ranges = pieces.all;
  return true;
}

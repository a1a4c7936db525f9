#include "rt/verify/snapshot.h"

#include "rt/base/arch.h"
#include "rt/base/sets.h"

#include <stdlib.h>
#include <string.h>

// The first offset from `at` on where the two differ, or `end`.
static int64_t skip_equal(const char *a, const char *b, int64_t at, int64_t end) {
  enum { BLOCK = 256 };
  while (end - at >= BLOCK && memcmp(a + at, b + at, BLOCK) == 0)
    at += BLOCK;
  while (at < end && a[at] == b[at])
    at++;
  return at;
}

static char *staged(const struct stage *stage, int64_t address) {
  return pointer_to(address + (stage ? stage->shifts[ranges_search(&stage->windows, address)] : 0));
}

char *snapshot_allocate(struct ranges *bytes, int count, int64_t *size) {
  *size = ranges_bytes(bytes, 0, INT64_MAX);
  char *room = malloc((size_t)(count * *size) + 1);
  int64_t low = (int64_t)(uintptr_t)room;
  if (room)
    ranges_remove_all(bytes, RANGES_OF(low, low + count * *size));
  return room;
}

void snapshot_take(const struct ranges *bytes, const struct stage *stage, char *snapshot) {
  for (const struct range *range = bytes->items;
       bytes->count && range < bytes->items + bytes->count; range++) {
    arch_move_unseen(snapshot, staged(stage, range->low), range->high - range->low);
    snapshot += range->high - range->low;
  }
}

void snapshot_restore(const struct ranges *bytes, const struct stage *stage, const char *wanted,
                      const char *now) {
  for (int64_t i = 0; i < bytes->count; i++) {
    int64_t size = bytes->items[i].high - bytes->items[i].low;
    char *memory = staged(stage, bytes->items[i].low);
    for (int64_t at = 0; (at = skip_equal(wanted, now, at, size)) < size;)
      for (int64_t end = min64(at + 256, size); at < end; at++)
        if (wanted[at] != now[at])
          arch_store_unseen(memory + at, wanted[at]);
    wanted += size;
    now += size;
  }
}

void snapshot_narrow(const struct ranges *bytes, const struct ranges *part, char *snapshot) {
  const struct range *whole = bytes->items;
  const char *start = snapshot; // of `whole`
  for (int64_t i = 0; i < part->count; i++) {
    struct range range = part->items[i];
    for (; whole->high <= range.low; whole++)
      start += whole->high - whole->low;
    memmove(snapshot, start + (range.low - whole->low), (size_t)(range.high - range.low));
    snapshot += range.high - range.low;
  }
}

bool snapshot_next_difference(struct differences *differences) {
  while (differences->range < differences->bytes->count) {
    struct range range = differences->bytes->items[differences->range];
    int64_t shift = range.low - differences->start, end = range.high - shift;
    int64_t at = skip_equal(differences->first, differences->second, differences->next, end);
    if (at == end) {
      differences->range++;
      differences->start = differences->next = end;
      continue;
    }
    differences->element = differences->launch
                               ? element_written(differences->launch, at + shift, range)
                               : (struct element){.address = at + shift, .size = 1};
    differences->offset = differences->element.address - shift;
    differences->next = differences->offset + differences->element.size;
    return true;
  }
  return false;
}

void snapshot_list_changes(const struct launch *launch, const struct ranges *bytes,
                           const char *before, const char *after, struct ranges *changed) {
  for (struct differences found = {.launch = launch, bytes, before, after};
       snapshot_next_difference(&found);)
    ranges_push(changed, found.element.address, found.element.address + found.element.size);
}

// Each shelf is cut into blocks of one size, four times that of the shelf before.
#include "rt/base/reserve.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST = 256, SHELF_BYTES = 1 << 20, SHELVES = 7 };

// Pages that are never used take no memory.
static _Alignas(max_align_t) char room[SHELVES * SHELF_BYTES];
static atomic_bool taken[sizeof room / SMALLEST];

bool reserve_has(const void *memory) {
  return (uintptr_t)memory - (uintptr_t)room < sizeof room;
}

static void *take(size_t size) {
  for (size_t at = 0, block; at < sizeof room; at += block < size ? SHELF_BYTES : block) {
    block = (size_t)SMALLEST << 2 * (at / SHELF_BYTES);
    if (block >= size && !atomic_exchange(&taken[at / SMALLEST], true))
      return memset(room + at, 0, size);
  }
  return NULL;
}

void *reserve_calloc(size_t size) {
  void *memory = calloc(1, size);
  return memory ? memory : take(size);
}

void *reserve_realloc(void *memory, size_t used, size_t size) {
  void *larger = reserve_has(memory) ? NULL : realloc(memory, size);
  if (larger || !(larger = reserve_calloc(size)))
    return larger;
  if (used)
    memcpy(larger, memory, used);
  reserve_free(memory);
  return larger;
}

void reserve_free(void *memory) {
  if (reserve_has(memory))
    taken[((char *)memory - room) / SMALLEST] = false;
  else
    free(memory);
}

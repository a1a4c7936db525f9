#include "passes/support/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16, ALIGNMENT = 16, SMALLEST = 8 };

struct chunk {
  _Alignas(ALIGNMENT) struct chunk *previous;
};

struct map_entry {
  const void *key;
  void *value;
};

void *arena_allocate(struct arena *arena, size_t size) {
  size = (size / ALIGNMENT + 1) * ALIGNMENT;
  if (!arena->chunks || size > (size_t)(arena->end - arena->next)) {
    size_t bytes = size > CHUNK_BYTES ? size : CHUNK_BYTES;
    struct chunk *chunk = calloc(1, sizeof *chunk + bytes);
    if (!chunk) {
      fputs("stencil: out of memory\n", stderr);
      abort();
    }
    chunk->previous = arena->chunks;
    *arena = (struct arena){chunk, (char *)(chunk + 1), (char *)(chunk + 1) + bytes};
  }
  arena->next += size;
  return arena->next - size;
}

void arena_free(struct arena *arena) {
  while (arena->chunks) {
    struct chunk *chunk = arena->chunks;
    arena->chunks = chunk->previous;
    free(chunk);
  }
}

char *arena_print_list(struct arena *arena, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  char *text = arena_allocate(arena, size);
  vsnprintf(text, size, format, again);
  va_end(again);
  return text;
}

char *arena_print(struct arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = arena_print_list(arena, format, arguments);
  va_end(arguments);
  return text;
}

// The capacity is the count rounded up to a power of two, so it need not be stored.
void *arena_grow(struct arena *arena, void *items, int count, size_t size) {
  if (items && (count < SMALLEST || (count & (count - 1))))
    return items;
  void *larger = arena_allocate(arena, size * (count ? 2 * (size_t)count : SMALLEST));
  return items ? memcpy(larger, items, size * (size_t)count) : larger;
}

static struct map_entry *find(const struct map *map, const void *key) {
  size_t at = hash_mix(0, (uintptr_t)key) & (map->capacity - 1);
  while (map->entries[at].key && map->entries[at].key != key)
    at = (at + 1) & (map->capacity - 1);
  return &map->entries[at];
}

void *map_get(const struct map *map, const void *key) {
  return map->capacity ? find(map, key)->value : NULL;
}

void map_put(struct arena *arena, struct map *map, const void *key, void *value) {
  if (2 * map->count >= map->capacity) {
    struct map larger = {.count = map->count, .capacity = map->capacity ? 4 * map->capacity : 32};
    larger.entries = NEW_ARRAY(arena, struct map_entry, larger.capacity);
    for (size_t i = 0; i < map->capacity; i++)
      if (map->entries[i].key)
        *find(&larger, map->entries[i].key) = map->entries[i];
    *map = larger;
  }
  struct map_entry *entry = find(map, key);
  map->count += !entry->key;
  *entry = (struct map_entry){key, value};
}

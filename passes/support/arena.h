// Memory that is freed all at once, and the lists, maps and strings that live in it.
#ifndef STENCIL_PASSES_SUPPORT_ARENA_H
#define STENCIL_PASSES_SUPPORT_ARENA_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

struct arena {
  struct chunk *chunks;
  char *next, *end;
};

// Zeroed. Running out of memory is fatal, as it is in LLVM.
void *arena_allocate(struct arena *arena, size_t size);
void arena_free(struct arena *arena);
#define NEW(arena, type) ((type *)arena_allocate(arena, sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)arena_allocate(arena, sizeof(type[1]) * (count)))

__attribute__((format(printf, 2, 3))) char *arena_print(struct arena *arena, const char *format,
                                                        ...);
__attribute__((format(printf, 2, 0))) char *arena_print_list(struct arena *arena,
                                                             const char *format, va_list arguments);
// Appends to a string, which may be null at first.
#define APPEND(arena, text, format, ...)                                                           \
  ((text) = arena_print(arena, "%s" format, (text) ? (text) : "", ##__VA_ARGS__))

// A list starts zeroed. Its items move when it grows.
#define LIST(type)                                                                                 \
  struct {                                                                                         \
    typeof(type) *items;                                                                           \
    int count;                                                                                     \
  }
#define PUSH(arena, list, ...)                                                                     \
  do {                                                                                             \
    typeof(*(list).items) pushed[] = {__VA_ARGS__};                                                \
    (list).items = arena_grow(arena, (list).items, (list).count, sizeof pushed);                   \
    (list).items[(list).count++] = pushed[0];                                                      \
  } while (0)
// `item` is a copy of each in turn, also of those that are pushed meanwhile.
#define EACH(item, list)                                                                           \
  for (int item##_at = 0, item##_go = 1; item##_go && item##_at < (list).count; item##_at++)       \
    for (typeof(*(list).items) item = (item##_go = 0, (list).items[item##_at]); !item##_go;        \
         item##_go = 1)

// Makes room for one more item.
void *arena_grow(struct arena *arena, void *items, int count, size_t size);

// A map starts zeroed. No key is null, and a missing value is.
struct map {
  struct map_entry *entries;
  size_t count, capacity;
};

void *map_get(const struct map *map, const void *key);
void map_put(struct arena *arena, struct map *map, const void *key, void *value);

static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
  hash = (hash * 0x2545f4914f6cdd1d ^ value) * 0x9e3779b97f4a7c15 + 1;
  hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
  return hash ^ hash >> 29;
}

#endif

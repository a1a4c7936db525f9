// Takes the place of rt/api/sync.c.
#include "spy.h"

#include "rt/api/sync.h"
#include "rt/data/promise.h"

#include <stdio.h>
#include <string.h>

double memory[ELEMENTS];
int full_releases;
static char synchronised[ELEMENTS], discarded[ELEMENTS];

static void mark(char *map, const struct ranges *ranges, char letter) {
  for (int i = 0; i < ELEMENTS; i++)
    if (ranges_meet(ranges, (int64_t)&memory[i], (int64_t)&memory[i + 1]))
      map[i] = ranges_hold(ranges, (int64_t)&memory[i], (int64_t)&memory[i + 1]) ? letter : '?';
}

void sync_ranges(const struct ranges *ranges, bool writes) {
  mark(synchronised, ranges, writes ? 'w' : 'r');
}

void sync_discard(const struct ranges *ranges) {
  mark(discarded, ranges, 'd');
}

void sync_release(enum stencil_release what) {
  (void)what;
  full_releases += promise_all()->kept.count == 0;
}

void sync_update(void) {}

void sync_drain(void) {}

void sync_sources(struct launch *launch, int probe) {
  (void)launch, (void)probe;
}

void sync_launch(const struct launch *launch) {
  (void)launch;
}

void sync_unless_it_may_wait(struct launch *launch) {
  (void)launch;
}

bool sync_is_rewritten(const struct ranges *ranges) {
  (void)ranges;
  return false;
}

bool sync_is_stale(void) {
  return false;
}

void sync_call(struct stencil_function *function) {
  (void)function;
}

bool sync_store(const struct stencil_store *store, const int64_t *words) {
  (void)store, (void)words;
  return false;
}

bool sync_copy(int64_t to, const int64_t *from, unsigned char byte, int64_t size) {
  (void)to, (void)from, (void)byte, (void)size;
  return false;
}

// An empty map is left out.
static void print(const char *name, char *map) {
  if (memcmp(map, (char[ELEMENTS]){0}, ELEMENTS) == 0)
    return;
  printf(" %s=", name);
  for (int i = 0; i < ELEMENTS; i++)
    putchar(map[i] ? map[i] : '.');
  memset(map, 0, ELEMENTS);
}

void show(const char *label) {
  char kept[ELEMENTS] = {0}, host[ELEMENTS] = {0};
  mark(kept, &promise_all()->kept, 'k');
  mark(host, &promise_all()->host_reads, 'r');
  mark(host, &promise_all()->host_writes, 'w');
  printf("%s:", label);
  print("kept", kept);
  print("host", host);
  print("sync", synchronised);
  print("discard", discarded);
  putchar('\n');
}

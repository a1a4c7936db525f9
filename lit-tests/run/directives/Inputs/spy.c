#include "spy.h"

#include "rt/abi.h"
#include "rt/pending.h"
#include "rt/promise.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

double memory[ELEMENTS];
int full_releases;
__thread int64_t __stencil_v1_pending = 1;
static char synchronised[ELEMENTS], discarded[ELEMENTS];

static void mark(char *map, const struct ranges *ranges, char letter) {
  for (int i = 0; i < ELEMENTS; i++)
    if (ranges_meet(ranges, (int64_t)&memory[i], (int64_t)&memory[i + 1]))
      map[i] = ranges_hold(ranges, (int64_t)&memory[i], (int64_t)&memory[i + 1]) ? letter : '?';
}

void pending_sync(const struct ranges *ranges, bool writes) {
  mark(synchronised, ranges, writes ? 'w' : 'r');
}

void pending_discard(const struct ranges *ranges) {
  mark(discarded, ranges, 'd');
}

void __stencil_v1_release(int64_t what) {
  (void)what;
  full_releases += promise_all()->kept.count == 0;
}

// What the host code of a region calls. The real ones would find that nothing is pending.
void __stencil_v1_touch(const void *address, int64_t size, int64_t writes) {
  (void)address, (void)size, (void)writes;
}

void __stencil_v1_store(const struct stencil_store *store, ...) {
  int64_t words[STENCIL_MAX_STORE_WORDS];
  va_list arguments;
  va_start(arguments, store);
  for (int i = 0; i < store->word_count; i++)
    words[i] = va_arg(arguments, int64_t);
  va_end(arguments);
  store->run(words);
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

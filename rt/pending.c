// What is queued is current on the host, and stale on every GPU; so each can be settled alone.
#include "rt/pending.h"

#include "rt/auto.h"
#include "rt/promise.h"
#include "rt/queue.h"
#include "rt/resident.h"
#include "rt/rivals.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

// It starts as one, so that a thread greets any other runtime before it touches memory.
__thread int64_t __stencil_v1_pending = 1;

void pending_update(void) {
  rivals_greet();
  __stencil_v1_pending = !queue_is_empty() || !resident_is_empty() || auto_is_watching();
}

void pending_sync(const struct ranges *ranges, bool writes) {
  int saved = errno;
  for (int64_t i = 0; i < ranges->count && !queue_is_empty(); i++)
    queue_sync(ranges->items[i].low, ranges->items[i].high, writes);
  resident_sync(ranges, writes);
  pending_update();
  errno = saved;
}

void pending_discard(const struct ranges *ranges) {
  queue_discard(ranges);
  resident_discard(ranges);
  pending_update();
}

static int64_t address_of(const void *pointer) {
  return (int64_t)(uintptr_t)pointer;
}

void __stencil_v1_touch(const void *address, int64_t size, int64_t writes) {
  int64_t low = address_of(address), high = (int64_t)((uint64_t)low + (uint64_t)size);
  pending_sync(RANGES_OF(low, high), writes);
}

void __stencil_v1_release(int64_t what) {
  int saved = errno;
  rivals_greet();
  const struct promises *promises = promise_all();
  const struct ranges *kept =
      what == STENCIL_EVERYTHING || rivals_exist() ? &(struct ranges){0} : &promises->kept;
  queue_release(kept);
  resident_release(kept);
  pending_sync(&promises->host_reads, false);
  pending_sync(&promises->host_writes, true);
  errno = saved;
}

void __stencil_v1_store(const struct stencil_store *store, ...) {
  int saved = errno;
  rivals_greet();
  int64_t words[STENCIL_MAX_STORE_WORDS] = {0};
  va_list arguments;
  va_start(arguments, store);
  for (int i = 0; i < store->word_count; i++)
    words[i] = va_arg(arguments, int64_t);
  va_end(arguments);
  for (int64_t i = store->load_count; i >= 0 && !resident_is_empty(); i--)
    resident_sync(RANGES_OF(words[i], words[i] + store->sizes[i]), i == 0);
  bool queued = queue_store(store, words);
  pending_update();
  errno = saved;
  if (!queued)
    store->run(words);
}

void __stencil_v1_move(void *to, const void *from, int64_t size) {
  int saved = errno;
  rivals_greet();
  int64_t target = address_of(to), source = address_of(from);
  bool done = size <= 0;
  if (!done && !resident_is_empty()) {
    queue_sync(source, source + size, false);
    queue_sync(target, target + size, true);
    done = resident_move(target, source, size);
    if (!done) {
      resident_sync(RANGES_OF(source, source + size), false);
      resident_sync(RANGES_OF(target, target + size), true);
    }
  }
  if (!done && !queue_move(target, source, size))
    memmove(to, from, (size_t)size);
  pending_update();
  errno = saved;
}

void __stencil_v1_fill(void *to, int64_t byte, int64_t size) {
  int saved = errno;
  rivals_greet();
  int64_t target = address_of(to);
  bool done = size <= 0;
  if (!done && !resident_is_empty()) {
    queue_sync(target, target + size, true);
    done = resident_fill(target, (unsigned char)byte, size);
    if (!done)
      resident_sync(RANGES_OF(target, target + size), true);
  }
  if (!done && !queue_fill(target, (unsigned char)byte, size))
    memset(to, (unsigned char)byte, (size_t)size);
  pending_update();
  errno = saved;
}

// What is queued is current on the host, and stale on every GPU; so each can be settled alone.
#include "rt/api/sync.h"

#include "rt/api/copies.h"
#include "rt/base/signals.h"
#include "rt/base/status.h"
#include "rt/data/promise.h"
#include "rt/gpu/resident.h"
#include "rt/gpu/stays.h"
#include "rt/legality/sharing.h"
#include "rt/legality/trust.h"
#include "rt/queue/queue.h"
#include "rt/verify/watch.h"

bool pending_is_stale(void) {
  return !queue_is_empty() || !resident_is_empty();
}

void pending_update(void) {
  __stencil_v2_pending = pending_is_stale() || stays_is_watching() || watch_is_on();
}

void pending_sync(const struct ranges *ranges, bool writes) {
  watch_allow(ranges);
  for (int64_t i = 0; i < ranges->count && !queue_is_empty(); i++)
    queue_sync(ranges->items[i].low, ranges->items[i].high, writes);
  resident_sync(ranges, writes);
  pending_update();
}

void pending_drain(void) {
  queue_sync(0, INT64_MAX, true);
  pending_update();
}

void pending_discard(const struct ranges *ranges) {
  queue_discard(ranges);
  resident_discard(ranges);
  pending_update();
}

void pending_release(enum stencil_release what) {
  const struct promises *promises = promise_all();
  const struct ranges *kept =
      what == STENCIL_EVERYTHING || copies_have_rivals() ? &(struct ranges){0} : &promises->kept;
  queue_release(kept);
  resident_release(kept);
  pending_sync(&promises->host_reads, false);
  pending_sync(&promises->host_writes, true);
  if (watch_is_on() && kept->count)
    watch_send_away();
  else
    watch_allow(ALL_ADDRESSES);
}

bool pending_store(const struct stencil_store *store, const int64_t *words) {
  for (int64_t i = store->load_count; i >= 0 && (!resident_is_empty() || watch_is_on()); i--) {
    const struct ranges *bytes = RANGES_OF(words[i], words[i] + store->sizes[i]);
    watch_allow(bytes);
    resident_sync(bytes, i == 0);
  }
  bool queued = queue_store(store, words);
  pending_update();
  return queued;
}

void pending_call(struct stencil_function *function) {
  if (!trust_function(function))
    pending_release(STENCIL_EVERYTHING);
  else if (!queue_is_empty())
    status_hide_errno();
}

bool pending_copy(int64_t to, const int64_t *from, unsigned char byte, int64_t size) {
  int64_t source = from ? *from : 0, source_end = from ? source + size : 0;
  bool done = size <= 0;
  watch_allow(RANGES_OF(source, source_end));
  watch_allow(RANGES_OF(to, to + size));
  if (!done && !resident_is_empty()) {
    queue_sync(source, source_end, false);
    queue_sync(to, to + size, true);
    done = sharing_may_defer(to, to + size) &&
           (from ? resident_move(to, source, size) : resident_fill(to, byte, size));
    if (!done) {
      resident_sync(RANGES_OF(source, source_end), false);
      resident_sync(RANGES_OF(to, to + size), true);
    }
  }
  done = done || (from ? queue_move(to, source, size) : queue_fill(to, byte, size));
  pending_update();
  return done;
}

// The queue lies above the buffers, so the host drains first and fetches second.
#include "rt/api/sync.h"

#include "rt/api/copies.h"
#include "rt/api/echo.h"
#include "rt/base/settings.h"
#include "rt/base/signals.h"
#include "rt/base/status.h"
#include "rt/data/promise.h"
#include "rt/gpu/resident.h"
#include "rt/gpu/sequence.h"
#include "rt/gpu/stays.h"
#include "rt/legality/sharing.h"
#include "rt/legality/trust.h"
#include "rt/queue/queue.h"
#include "rt/verify/watch.h"

static bool is_on_gpu(void) {
  return resident_has_buffers() || queue_is_on_gpu();
}

bool sync_is_stale(void) {
  return queue_has_entries() || resident_has_buffers();
}

void sync_update(void) {
  __stencil_runtime_pending = sync_is_stale() || stays_is_watching() || watch_is_on();
}

void sync_ranges(const struct ranges *ranges, bool writes) {
  watch_allow(ranges);
  for (int64_t i = 0; i < ranges->count && queue_has_entries(); i++)
    queue_sync(ranges->items[i].low, ranges->items[i].high, writes);
  resident_sync(ranges, writes);
  sync_update();
}

void sync_sources(struct launch *launch, int probe) {
  const struct stencil_nest *nest = launch->nest;
  for (int i = 0; i < nest->probes[probe].source_count; i++) {
    const struct stencil_access *access =
        &nest->accesses[nest->sources[nest->probes[probe].first_source + i]];
    struct box box = view_whole_box(launch, access->loop);
    struct view view;
    view_build(&view, launch, access, &box, VIEW_ROUGH);
    if (!view.empty)
      sync_ranges(RANGES_OF(view.low, view.high), false);
  }
}

// What the CPU's queue touches is current on the host, and stale on every GPU.
void sync_launch(const struct launch *launch) {
  if (queue_is_on_gpu())
    queue_sync_launch(launch);
  if (resident_has_buffers())
    resident_sync_launch(launch);
}

void sync_unless_it_may_wait(struct launch *launch) {
  if (!sharing_may_wait(launch))
    sync_release(STENCIL_EVERYTHING);
}

bool sync_is_rewritten(const struct ranges *ranges) {
  return queue_writes_any(ranges) || resident_has_newer(ranges);
}

void sync_drain(void) {
  queue_sync(0, INT64_MAX, true);
  sync_update();
}

void sync_discard(const struct ranges *ranges) {
  if (queue_is_on_gpu())
    sync_drain();
  queue_discard(ranges);
  resident_discard(ranges);
  sync_update();
}

void sync_release(enum stencil_release what) {
  const struct promises *promises = promise_all();
  const struct ranges *kept =
      what == STENCIL_EVERYTHING || copies_have_rivals() ? &(struct ranges){0} : &promises->kept;
  queue_release(kept);
  resident_release(kept);
  sync_ranges(&promises->host_reads, false);
  sync_ranges(&promises->host_writes, true);
  if (watch_is_on() && kept->count)
    watch_send_away();
  else
    watch_allow(ALL_ADDRESSES);
}

// Under STENCIL_CHECK the caller does the work too.
static bool is_left_to_queue(bool queued, int64_t address, int64_t size) {
  if (queued && settings.check)
    echo_write(address, size);
  sync_update();
  return queued && !settings.check;
}

bool sync_store(const struct stencil_store *store, const int64_t *words) {
  if (queue_is_on_gpu() && sequence_queue_store(store, words))
    return true;
  for (int64_t i = store->load_count; i >= 0 && (is_on_gpu() || watch_is_on()); i--) {
    const struct ranges *bytes = RANGES_OF(words[i], words[i] + store->sizes[i]);
    watch_allow(bytes);
    if (queue_is_on_gpu())
      queue_sync(bytes->items->low, bytes->items->high, i == 0);
    resident_sync(bytes, i == 0);
  }
  return is_left_to_queue(queue_store(store, words), words[0], store->sizes[0]);
}

void sync_call(struct stencil_function *function) {
  if (!trust_function(function))
    sync_release(STENCIL_EVERYTHING);
  else if (queue_has_entries())
    status_hide_errno();
}

bool sync_copy(int64_t to, const int64_t *from, unsigned char byte, int64_t size) {
  int64_t source = from ? *from : 0, source_end = from ? source + size : 0;
  bool done = size <= 0;
  watch_allow(RANGES_OF(source, source_end));
  watch_allow(RANGES_OF(to, to + size));
  if (!done && is_on_gpu()) {
    queue_sync(source, source_end, false);
    queue_sync(to, to + size, true);
    done = sharing_may_defer(to, to + size) &&
           (from ? resident_move(to, source, size) : resident_fill(to, byte, size));
    if (!done) {
      resident_sync(RANGES_OF(source, source_end), false);
      resident_sync(RANGES_OF(to, to + size), true);
    }
  }
  bool queued = !done && (from ? queue_move(to, source, size) : queue_fill(to, byte, size));
  return is_left_to_queue(queued, to, size) || done;
}

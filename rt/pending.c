#include "rt/pending.h"

#include "rt/promise.h"
#include "rt/resident.h"

__thread int64_t __stencil_v1_pending;

void pending_update(void) {
  __stencil_v1_pending = !resident_is_empty();
}

void pending_sync(const struct ranges *ranges, bool writes) {
  resident_sync(ranges, writes);
  pending_update();
}

void pending_discard(const struct ranges *ranges) {
  resident_discard(ranges);
  pending_update();
}

void __stencil_v1_release(int64_t what) {
  const struct promises *promises = promise_all();
  resident_release(what == STENCIL_EVERYTHING ? &(struct ranges){0} : &promises->kept);
  pending_sync(&promises->host_reads, false);
  pending_sync(&promises->host_writes, true);
}

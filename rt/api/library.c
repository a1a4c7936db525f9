// Output is more than its bytes. A stream may run the program's own code, may block for any time,
// raises SIGPIPE, is a point of cancellation, and may tell another thread that a step is done.
#include "rt/api/library.h"

#include "rt/api/sync.h"
#include "rt/base/clock.h"
#include "rt/base/relay.h"
#include "rt/base/signals.h"
#include "rt/base/status.h"
#include "rt/base/streams.h"
#include "rt/legality/sharing.h"
#include "rt/legality/trust.h"
#include "rt/queue/queue.h"

#include <sys/stat.h>
#include <unistd.h>

// The most work by which a log or a clock runs ahead of the arrays.
enum { LONGEST_LEAD = 1000 * MILLISECOND };

// Nothing but this thread could start another during a hold.
static __thread struct {
  int64_t hold, since;
  bool has_threads;
} known;

static bool may_write(FILE *file) {
  struct stat status;
  if (!file || fileno_unlocked(file) < 0) // as for fflush(NULL), fopencookie and fmemopen
    return false;
  bool has_handlers = signals_survey();
  if (!has_handlers && !known.has_threads && !sharing_reads_files())
    return true;
  if (fstat(fileno_unlocked(file), &status) != 0 || sharing_reads_files())
    return false;
  return S_ISREG(status.st_mode) ||
         (S_ISCHR(status.st_mode) && !has_handlers && gettid() == getpid());
}

static bool may_write_through(void *ostream) {
  enum { MOST_TIED = 3 };
  for (int i = 0; ostream && i < MOST_TIED; i++) {
    struct ostream_ends ends;
    if (!streams_find_ends(ostream, &ends) || (!ends.is_string && !may_write(ends.file)))
      return false;
    ostream = ends.tie;
  }
  return !ostream;
}

static bool may_run_ahead(void) {
  if (known.hold != signals_hold_number()) {
    known.hold = signals_hold_number();
    known.since = clock_coarsely();
    known.has_threads = relay_has_other_threads();
  }
  return clock_coarsely() - known.since < LONGEST_LEAD && queue_nanoseconds() < LONGEST_LEAD;
}

bool library_may_call(struct stencil_function *function, enum stencil_use use, void *stream) {
  if (!sync_is_stale() || (function && !trust_function(function)))
    return false;
  signals_hold();
  if (use != STENCIL_NOTHING && !may_run_ahead())
    return false;
  if (use == STENCIL_OSTREAM
          ? !may_write_through(stream)
          : use >= STENCIL_STDOUT && !may_write(use == STENCIL_FILE ? stream : stdout))
    return false;
  if (queue_has_entries())
    status_hide_errno();
  return true;
}

// Its end is known only once the bytes before are current.
void library_sync_string(const char *string) {
  enum { PIECE = 16 };
  for (const char *at = string; at && __stencil_runtime_pending; at++) {
    int64_t address = (int64_t)(uintptr_t)at;
    if (at == string || address % PIECE == 0)
      sync_ranges(RANGES_OF(address, (address | (PIECE - 1)) + 1), false);
    if (!*at)
      return;
  }
}

// The sections are cut into *pieces* at page boundaries. A write shows when a piece comes back,
// against a copy. A read can only be trapped, so a piece that is a whole page, and that regions
// have changed since the host saw it, is also *locked* while it is away.
#include "rt/verify/watch.h"

#include "rt/base/arch.h"
#include "rt/base/settings.h"
#include "rt/base/stack.h"
#include "rt/data/promise.h"
#include "rt/verify/culprit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct piece {
  struct range range;
  bool is_away, is_stale, is_locked;
  bool is_shown; // a `host` statement could write some of it when it went away
  char *copy;
};

static __thread struct {
  struct piece *pieces; // by address
  int64_t *home;        // the indices of those that are not away
  int64_t count, home_count, locked_count;
  bool will_stop;
  bool had_fault; // errno was EFAULT
} watch;

bool watch_is_on(void) {
  return watch.count;
}

static size_t size_of(const struct piece *piece) {
  return (size_t)(piece->range.high - piece->range.low);
}

// The first piece that ends after `address`.
static struct piece *search(int64_t address) {
  return watch.pieces + BISECT(i, watch.count, watch.pieces[i].range.high > address);
}

#define EACH_PIECE(each, wanted)                                                                   \
  for (struct piece * (each) = search((wanted).low);                                               \
       (each) < watch.pieces + watch.count && (each)->range.low < (wanted).high; (each)++)

// Pages that follow each other change in one call, which `run` gathers.
static void set_lock(struct range *run, struct piece *piece, bool locks) {
  if (run->low < run->high && (!piece || piece->range.low != run->high)) {
    culprit_trap(*run, locks);
    run->low = run->high;
  }
  if (!piece)
    return;
  *run = (struct range){run->low < run->high ? run->low : piece->range.low, piece->range.high};
  piece->is_locked = locks;
  watch.locked_count += locks ? 1 : -1;
}

static void verify(const struct piece *piece) {
  if (memcmp(piece->copy, pointer_to(piece->range.low), size_of(piece)) == 0)
    return;
  const struct ranges *excused =
      piece->is_shown ? &promise_all()->host_writes : &(struct ranges){0};
  if (ranges_hold(excused, piece->range.low, piece->range.high))
    return;
  for (int64_t at = piece->range.low; at < piece->range.high; at++)
    if (!ranges_meet(excused, at, at + 1) && *pointer_to(at) != piece->copy[at - piece->range.low])
      culprit_wrote(at, piece->range, piece->copy);
}

static void bring_back(struct range wanted) {
  struct range run = {0};
  EACH_PIECE (piece, wanted) {
    if (piece->is_locked)
      set_lock(&run, piece, false);
    else if (piece->is_away)
      verify(piece);
    if (piece->is_away)
      watch.home[watch.home_count++] = piece - watch.pieces;
    piece->is_away = false;
  }
  set_lock(&run, NULL, false);
}

void watch_allow(const struct ranges *ranges) {
  for (int64_t i = 0; watch.home_count < watch.count && i < ranges->count; i++)
    bring_back(ranges->items[i]);
}

// Returns whether the copy was out of date.
static bool refresh(struct piece *piece) {
  bool changed = memcmp(piece->copy, pointer_to(piece->range.low), size_of(piece)) != 0;
  if (changed)
    memcpy(piece->copy, pointer_to(piece->range.low), size_of(piece));
  return changed;
}

// Null unless a sanitizer has replaced malloc.
__attribute__((weak)) size_t sanitizer_size(const void *) __asm__("__sanitizer_get_allocated_size");

// Such a malloc walks the stack, and takes whatever the frame pointer's register holds for a frame.
static bool may_lock(const struct piece *piece) {
  return size_of(piece) == (size_t)arch_page_bytes() &&
         !(sanitizer_size && stack_is_own(pointer_to(piece->range.low)));
}

void watch_send_away(void) {
  const struct promises *promises = promise_all();
  struct range run = {0};
  for (int64_t i = 0; i < watch.home_count; i++) {
    struct piece *piece = &watch.pieces[watch.home[i]];
    piece->is_away = true;
    piece->is_stale |= refresh(piece);
    piece->is_shown = ranges_meet(&promises->host_writes, piece->range.low, piece->range.high);
    if (piece->is_stale && may_lock(piece) && !piece->is_shown &&
        !ranges_meet(&promises->host_reads, piece->range.low, piece->range.high))
      set_lock(&run, piece, true);
  }
  set_lock(&run, NULL, true);
  watch.home_count = 0;
}

void watch_seen(const struct ranges *ranges) {
  watch_allow(ranges);
  for (int64_t i = 0; watch.count && i < ranges->count; i++)
    EACH_PIECE (piece, ranges->items[i])
      if (ranges_hold(ranges, piece->range.low, piece->range.high)) {
        refresh(piece);
        piece->is_stale = false;
      }
}

static void free_pieces(void) {
  for (int64_t i = 0; i < watch.count; i++)
    free(watch.pieces[i].copy);
  free(watch.pieces);
  free(watch.home);
  watch.pieces = NULL;
  watch.home = NULL;
  watch.count = watch.home_count = 0;
}

// Takes over the old piece with these bytes, if there is one. The copy is null if there can be
// none.
static struct piece make_piece(struct range range, struct page_cache *pages) {
  struct piece *old = watch.count ? search(range.low) : NULL, piece = {.range = range};
  if (old && old < watch.pieces + watch.count && old->range.low == range.low &&
      old->range.high == range.high) {
    piece = *old;
    old->copy = NULL;
  } else if (pages_readable(pages, range.low, 1) && (piece.copy = malloc(size_of(&piece)))) {
    memcpy(piece.copy, pointer_to(range.low), size_of(&piece));
  }
  return piece;
}

// Unlike a key's destructor, this is also called by `exit`, and before the program's handlers.
int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, const void *library);

static void stop(void *unused) {
  (void)unused;
  watch.will_stop = false;
  watch_check_errno();
  struct range run = {0};
  for (int64_t i = 0; i < watch.count; i++)
    if (watch.pieces[i].is_locked)
      set_lock(&run, &watch.pieces[i], false);
  set_lock(&run, NULL, false);
  free_pieces();
}

void watch_renew(void) {
  if (!settings_check())
    return;
  if (!watch.will_stop)
    watch.will_stop = __cxa_thread_atexit_impl(stop, NULL, &settings) == 0;
  watch_allow(ALL_ADDRESSES);
  const struct ranges *kept = &promise_all()->kept;
  int64_t most = 0, count = 0;
  for (int64_t i = 0; i < kept->count; i++)
    most += (kept->items[i].high - kept->items[i].low) / arch_page_bytes() + 2;
  struct piece *pieces = most ? malloc((size_t)most * sizeof *pieces) : NULL;
  int64_t *home = most ? malloc((size_t)most * sizeof *home) : NULL;
  struct page_cache pages = {0};
  for (int64_t i = 0; pieces && home && i < kept->count; i++)
    for (int64_t at = kept->items[i].low, end; at < kept->items[i].high; at = end) {
      end = min64((at | (arch_page_bytes() - 1)) + 1, kept->items[i].high);
      home[count] = count;
      pieces[count] = make_piece((struct range){at, end}, &pages);
      count += pieces[count].copy != NULL;
    }
  free_pieces();
  watch.pieces = pieces;
  watch.home = home;
  watch.count = watch.home_count = count;
  watch.had_fault = true; // not known
  watch_send_away();
}

void watch_check_errno(void) {
  bool has_fault = errno == EFAULT;
  if (has_fault && !watch.had_fault && watch.locked_count)
    culprit_called_system();
  watch.had_fault = has_fault;
}

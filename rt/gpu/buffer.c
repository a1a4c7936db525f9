// A newer byte is either known to be written, and comes back as it is, or is also mirrored. Then
// it comes back only if it differs from the mirror, so a kernel needs no mask of its guarded and
// computed stores. That is sound only if the mirror has exactly what the device had. A byte that
// this thread is not sure to touch may change on the host at any moment, so it is read once, into
// the mirror, and uploaded from there. Any other may enter the mirror later, from the host.
#include "rt/gpu/buffer.h"

#include "rt/base/settings.h"
#include "rt/base/threads.h"
#include "rt/driver/library.h"
#include "rt/gpu/transfer.h"
#include "rt/legality/setups.h"
#include "rt/report/report.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 128, MAX_DOUBTS = 8 };

__thread struct buffer *buffers;

static void free_all(void) {
  while (buffers)
    buffer_free(buffers);
}

static void unlink_buffer(const struct buffer *buffer) {
  for (struct buffer **link = &buffers; *link; link = &(*link)->next)
    if (*link == buffer) {
      *link = buffer->next;
      return;
    }
}

void buffer_free_memory(struct device *device, void *memory) {
  if (!memory || !device->handle)
    return;
  pthread_mutex_lock(&device->lock);
  device->driver->release(device->handle, memory);
  pthread_mutex_unlock(&device->lock);
}

void buffer_free(struct buffer *buffer) {
  unlink_buffer(buffer);
  setups_forget(buffers ? buffer->low : 0, buffers ? buffer->high : INT64_MAX);
  buffer_free_memory(buffer->device, buffer->memory);
  buffer_forget_facts(buffer);
  ranges_free(&buffer->valid);
  ranges_free(&buffer->newer);
  ranges_free(&buffer->mirrored);
  free(buffer->mirror);
  free(buffer);
}

struct buffer *buffer_at(const struct device *device, int64_t address) {
  struct buffer *buffer = buffers;
  while (buffer && (buffer->device != device || address < buffer->low || address >= buffer->high))
    buffer = buffer->next;
  return buffer;
}

void buffer_fail(const struct buffer *buffer, const struct driver_error *error) {
  settings_fail("data that only %s held is lost: %s", buffer->device->name, error->text);
}

// Only the pages that are used take memory.
static bool make_mirror(struct buffer *buffer, struct driver_error *error) {
  return buffer->mirror ||
         (buffer->mirror = driver_calloc((size_t)(buffer->end - buffer->base), error));
}

static char *in_mirror(const struct buffer *buffer, int64_t address) {
  return buffer->mirror + (address - buffer->base);
}

static bool overlaps(const struct buffer *buffer, const struct device *device, struct range range) {
  return buffer->device == device && buffer->low < range.high && range.low < buffer->high;
}

static bool take_contents(struct buffer *buffer, const struct buffer *old,
                          struct driver_error *error) {
  if (old->valid.count == 0)
    return true;
  struct range hull = ranges_hull(&old->valid);
  if ((old->mirrored.count && !make_mirror(buffer, error)) ||
      !DEVICE_CALL(buffer->device, copy, buffer->memory, (size_t)(hull.low - buffer->base),
                   old->memory, (size_t)(hull.low - old->base), (size_t)(hull.high - hull.low),
                   error))
    return false;
  for (int64_t i = 0; i < old->mirrored.count; i++) {
    struct range range = old->mirrored.items[i];
    memcpy(in_mirror(buffer, range.low), in_mirror(old, range.low),
           (size_t)(range.high - range.low));
  }
  if (old->newer.count)
    buffer->writer = old->writer;
  ranges_add_all(&buffer->valid, &old->valid);
  ranges_add_all(&buffer->newer, &old->newer);
  ranges_add_all(&buffer->mirrored, &old->mirrored);
  return true;
}

// Room to grow further on a side: more each time, so that bounds which move with time cause few
// copies, and little the first time, when it is usually a matter of a border.
static int64_t headroom(const struct buffer *buffer, int64_t growth) {
  int64_t most = (buffer->high - buffer->low) / 2;
  for (int i = 0; i < buffer->growths && 0 < growth && growth < most; i++)
    growth *= 8;
  return max64(min64(growth, most), 0);
}

static bool allocate(struct buffer *buffer, int64_t below, int64_t above,
                     struct driver_error *error) {
  buffer->base = (buffer->low - below) & -ALIGNMENT;
  buffer->end = (buffer->high + above + STENCIL_CHUNK - 1) & -STENCIL_CHUNK;
  buffer->memory =
      DEVICE_CALL(buffer->device, allocate, (size_t)(buffer->end - buffer->base), error);
  return buffer->memory;
}

static struct buffer *merge(struct device *device, struct range range, const struct buffer *largest,
                            bool *is_full, struct driver_error *error) {
  struct buffer *buffer = driver_calloc(sizeof *buffer, error);
  if (!buffer)
    return NULL;
  *buffer = (struct buffer){.device = device,
                            .low = range.low,
                            .high = range.high,
                            .growths = largest ? largest->growths + 1 : 0};
  *is_full = !(largest && allocate(buffer, headroom(buffer, largest->low - range.low),
                                   headroom(buffer, range.high - largest->high), error)) &&
             !allocate(buffer, 0, 0, error);
  bool done = !*is_full;
  for (struct buffer *old = buffers; done && old; old = old->next)
    done = !overlaps(old, device, range) || take_contents(buffer, old, error);
  if (!done) {
    buffer_free(buffer);
    return NULL;
  }
  for (struct buffer *old = buffers, *next; old; old = next) {
    next = old->next;
    if (overlaps(old, device, range))
      buffer_free(old);
  }
  threads_call_at_end(free_all);
  return buffer;
}

// Every launch walks all buffers. So once there are many, as when each row has a launch of its own,
// a small range reaches out to a close neighbour instead of adding another.
static struct range join_neighbour(const struct device *device, struct range range) {
  enum { MANY = 64, SMALL = 1 << 20, CLOSE = 1 << 16 };
  const struct buffer *nearest = NULL;
  int64_t least = CLOSE, count = 0;
  for (const struct buffer *old = buffers; old && least >= 0; old = old->next) {
    int64_t gap = max64(old->low - range.high, range.low - old->high);
    count += old->device == device;
    if (old->device == device && gap < least)
      nearest = old, least = gap;
  }
  if (!nearest || least < 0 || count < MANY || range.high - range.low > SMALL)
    return range;
  return (struct range){min64(range.low, nearest->low), max64(range.high, nearest->high)};
}

bool buffer_cover(struct device *device, struct range range, bool *is_full,
                  struct driver_error *error) {
  range = join_neighbour(device, range);
  struct buffer *buffer = NULL;
  int count = 0;
  for (struct buffer *old = buffers; old; old = old->next) {
    if (!overlaps(old, device, range))
      continue;
    range = (struct range){min64(range.low, old->low), max64(range.high, old->high)};
    if (count++ == 0 || old->high - old->low > buffer->high - buffer->low)
      buffer = old;
  }
  if (count == 1 && buffer->base <= range.low && range.high <= buffer->end)
    unlink_buffer(buffer);
  else if (!(buffer = merge(device, range, buffer, is_full, error)))
    return false;
  buffer->low = range.low;
  buffer->high = range.high;
  buffer->misses[0] = buffer->misses[1] = 0;
  buffer->next = buffers;
  buffers = buffer;
  return true;
}

struct buffer_fact *buffer_fact(struct buffer *buffer, const struct pattern *pattern, bool writes) {
  struct buffer_fact *fact = buffer->facts;
  while (fact && (fact->writes != writes || !pattern_equals(&fact->pattern, pattern)))
    fact = fact->next;
  size_t rows = (size_t)pattern->row_count * sizeof *pattern->rows;
  if (fact || !(fact = malloc(sizeof *fact + rows)))
    return fact;
  *fact = (struct buffer_fact){.next = buffer->facts, .pattern = *pattern, .writes = writes};
  if (pattern->rows)
    fact->pattern.rows = memcpy(fact + 1, pattern->rows, rows);
  ranges_push(&fact->doubts, pattern->low, pattern->high);
  buffer->fact_count++;
  return buffer->facts = fact;
}

void buffer_forget_facts(struct buffer *buffer) {
  for (struct buffer_fact *fact; (fact = buffer->facts); free(fact)) {
    buffer->facts = fact->next;
    ranges_free(&fact->doubts);
  }
  buffer->fact_count = 0;
}

static void doubt(struct buffer *buffer, const struct ranges *bytes, bool only_writes) {
  if (bytes->count)
    setups_forget(ranges_hull(bytes).low, ranges_hull(bytes).high);
  for (struct buffer_fact *fact = buffer->facts; fact; fact = fact->next) {
    if ((only_writes && !fact->writes) ||
        !ranges_meet(bytes, fact->pattern.low, fact->pattern.high))
      continue;
    struct range hull = ranges_hull(bytes);
    ranges_add_all(&fact->doubts,
                   bytes->count > MAX_DOUBTS ? &(struct ranges){&hull, 1, 0} : bytes);
    if (fact->doubts.count > MAX_DOUBTS) {
      fact->doubts.items[0] = ranges_hull(&fact->doubts);
      fact->doubts.count = 1;
    }
  }
}

static bool copy_to_mirror(struct buffer *buffer, const struct ranges *bytes,
                           struct driver_error *error) {
  if (!make_mirror(buffer, error))
    return false;
  for (int64_t i = 0; i < bytes->count; i++) {
    struct range range = bytes->items[i];
    pages_copy(in_mirror(buffer, range.low), range.low, range.high - range.low);
  }
  return true;
}

bool buffer_send(struct buffer *buffer, const struct ranges *bytes, bool touched,
                 struct driver_error *error) {
  if (bytes->count == 0)
    return true;
  if (!touched && !copy_to_mirror(buffer, bytes, error))
    return false;
  int64_t shift = touched ? 0 : (int64_t)buffer->mirror - buffer->base;
  if (!transfer_run(&(struct transfer){buffer->device, buffer->memory, buffer->base, shift,
                                       &buffer->valid, error},
                    bytes))
    return false;
  ranges_add_all(&buffer->valid, bytes);
  if (!touched)
    ranges_add_all(&buffer->mirrored, bytes);
  return true;
}

bool buffer_watch(struct buffer *buffer, const struct ranges *bytes, struct driver_error *error) {
  struct ranges fresh = ranges_without(bytes, &buffer->newer);
  ranges_remove_all(&fresh, &buffer->mirrored);
  bool done = fresh.count == 0 || copy_to_mirror(buffer, &fresh, error);
  if (done)
    ranges_add_all(&buffer->mirrored, &fresh);
  ranges_free(&fresh);
  return done;
}

static void download(const struct buffer *buffer, const struct ranges *bytes, int64_t shift) {
  struct driver_error error = {0};
  struct report_row *account = report_account;
  report_account = buffer->writer;
  if (!transfer_run(
          &(struct transfer){buffer->device, buffer->memory, buffer->base, shift, NULL, &error},
          bytes))
    buffer_fail(buffer, &error);
  report_account = account;
}

static void store_changes(char *host, char *before, const char *after, int64_t size) {
  enum { BLOCK = 64 };
  for (int64_t block = 0; block < size; block += BLOCK) {
    int64_t end = min64(block + BLOCK, size);
    if (memcmp(before + block, after + block, (size_t)(end - block)) == 0)
      continue;
    for (int64_t at = block; at < end; at++)
      if (before[at] != after[at]) // volatile, lest it become a wider store
        ((volatile char *)host)[at] = before[at] = after[at];
  }
}

// Takes the bytes among `part`, or by halves if the host has no memory for that.
static void download_changes(const struct buffer *buffer, const struct ranges *bytes,
                             struct range part) {
  int64_t size = part.high - part.low;
  char page[PAGE_BYTES], *copy = size <= PAGE_BYTES ? page : malloc((size_t)size);
  if (!copy) {
    download_changes(buffer, bytes, (struct range){part.low, part.low + size / 2});
    download_changes(buffer, bytes, (struct range){part.low + size / 2, part.high});
    return;
  }
  struct ranges some = ranges_common(bytes, &(struct ranges){&part, 1, 0});
  download(buffer, &some, (int64_t)copy - part.low);
  for (int64_t i = 0; i < some.count; i++) {
    int64_t low = some.items[i].low;
    store_changes(pointer_to(low), in_mirror(buffer, low), copy + (low - part.low),
                  some.items[i].high - low);
  }
  ranges_free(&some);
  if (copy != page)
    free(copy);
}

void buffer_fetch(struct buffer *buffer, const struct ranges *bytes) {
  struct ranges due = ranges_common(&buffer->newer, bytes);
  if (due.count == 0)
    return;
  struct ranges sure = ranges_without(&due, &buffer->mirrored);
  struct ranges unsure = ranges_common(&due, &buffer->mirrored);
  download(buffer, &sure, 0);
  if (unsure.count)
    download_changes(buffer, &unsure, ranges_hull(&unsure));
  ranges_remove_all(&buffer->newer, &due);
  doubt(buffer, &due, true);
  ranges_free(&sure);
  ranges_free(&unsure);
  ranges_free(&due);
}

void buffer_drop(struct buffer *buffer, const struct ranges *bytes) {
  struct ranges gone = ranges_common(&buffer->valid, bytes);
  ranges_remove_all(&buffer->valid, &gone);
  ranges_remove_all(&buffer->newer, &gone);
  ranges_remove_all(&buffer->mirrored, &gone);
  doubt(buffer, &gone, false);
  ranges_free(&gone);
}

// Host code calls these often, so each first looks, without a system call, whether it has work.
#include "rt/gpu/resident.h"

#include "rt/base/signals.h"
#include "rt/gpu/fetch_ahead.h"
#include "rt/gpu/operands.h"
#include "rt/gpu/stays.h"
#include "rt/gpu/transfer.h"

#include <stdlib.h>

enum {
  SMALL_TOUCH = 1 << 16,
  // Scattered touches take the whole buffer once their calls have cost about as much as that would.
  FREE_MISSES = 64,
  BYTES_PER_MISS = 1 << 15,
  // The least sizes of a move or a fill on a device, and of one that needs a new buffer.
  LEAST_MOVE = 64,
  LEAST_NEW_BUFFER = 1 << 12
};

bool resident_has_buffers(void) {
  return buffers;
}

struct buffer **resident_of_thread(void) {
  return &buffers;
}

bool resident_has_newer(const struct ranges *ranges) {
  const struct buffer *buffer = buffers;
  while (buffer && !ranges_meet_any(&buffer->newer, ranges))
    buffer = buffer->next;
  return buffer;
}

// The first buffer for which the host's access means work.
static struct buffer *find_affected(const struct ranges *ranges, bool writes) {
  struct buffer *buffer = buffers;
  while (buffer && !(ranges_meet(ranges, buffer->low, buffer->high) &&
                     ranges_meet_any(writes ? &buffer->valid : &buffer->newer, ranges)))
    buffer = buffer->next;
  return buffer;
}

static void fetch_and_drop(const struct ranges *fetched, const struct ranges *dropped) {
  for (struct buffer *buffer = buffers; buffer; buffer = buffer->next) {
    buffer_fetch(buffer, fetched);
    buffer_drop(buffer, dropped);
  }
}

// What to take along with a small touch.
static struct ranges widen(struct buffer *buffer, struct range touch, bool writes) {
  struct ranges wider = {0};
  if (++buffer->misses[writes] > FREE_MISSES + (buffer->high - buffer->low) / BYTES_PER_MISS) {
    ranges_push(&wider, buffer->low, buffer->high);
  } else {
    struct pattern next = ahead_predict(touch, writes);
    pattern_list(&next, RANGES_OF(buffer->low, buffer->high), &wider);
  }
  ranges_add_all(&wider, RANGES_OF(touch.low, touch.high));
  return wider;
}

void resident_sync(const struct ranges *ranges, bool writes) {
  stays_note_touch(ranges, writes);
  struct buffer *buffer = find_affected(ranges, writes);
  if (!buffer)
    return;
  signals_hold();
  struct ranges wider = {0};
  if (ranges->count == 1 && ranges->items->high <= ranges->items->low + SMALL_TOUCH) {
    wider = widen(buffer, *ranges->items, writes);
    ranges = &wider;
  }
  fetch_and_drop(ranges, writes ? ranges : &(struct ranges){0});
  ranges_free(&wider);
}

// What the kernel is sure to overwrite need not come back first.
void resident_sync_launch(const struct launch *launch) {
  struct ranges needed = {0}, written = {0};
  signals_hold();
  for (int i = 0; buffers && i < launch->nest->access_count; i++) {
    const struct view *view = &launch->views[i];
    bool writes = view_has(view, STENCIL_WRITE);
    if (!view_is_kernels(view))
      continue;
    const struct ranges *hull = RANGES_OF(view->low, view->high);
    if (!find_affected(hull, writes))
      continue;
    struct pattern pattern = pattern_of_view(launch, view, VIEW_ROUGH);
    if (view_has(view, STENCIL_READ) || !pattern.exact)
      pattern_list(&pattern, hull, &needed);
    if (writes)
      pattern_list(&pattern, hull, &written);
    free(pattern.rows);
  }
  if (find_affected(&needed, false) || find_affected(&written, true))
    fetch_and_drop(&needed, &written);
  ranges_free(&needed);
  ranges_free(&written);
}

static bool is_all_kept(const struct buffer *buffer, const struct ranges *kept) {
  return ranges_meet(kept, buffer->low, buffer->high) && ranges_hold_all(kept, &buffer->valid);
}

void resident_release(const struct ranges *kept) {
  stays_note_release(kept);
  struct buffer *buffer = buffers;
  while (buffer && is_all_kept(buffer, kept))
    buffer = buffer->next;
  if (!buffer)
    return;
  signals_hold();
  for (struct buffer *next; buffer; buffer = next) {
    next = buffer->next;
    struct ranges gone = ranges_without(&buffer->valid, kept);
    buffer_fetch(buffer, &gone);
    if (ranges_meet(kept, buffer->low, buffer->high))
      buffer_drop(buffer, &gone);
    else
      buffer_free(buffer);
    ranges_free(&gone);
  }
}

void resident_discard(const struct ranges *ranges) {
  if (!find_affected(ranges, true))
    return;
  signals_hold();
  fetch_and_drop(&(struct ranges){0}, ranges);
}

// The device that has the current values of most of these bytes, or null.
static struct device *find_holder(int64_t low, int64_t size, bool only_newer) {
  for (struct buffer *buffer = buffers; buffer; buffer = buffer->next)
    if (ranges_bytes(only_newer ? &buffer->newer : &buffer->valid, low, low + size) > size / 2)
      return buffer->device;
  return NULL;
}

static bool has_any(const struct device *device, int64_t low, int64_t high) {
  struct buffer *buffer = buffers;
  while (buffer && (buffer->device != device || buffer->low >= high || buffer->high <= low))
    buffer = buffer->next;
  return buffer;
}

static bool copy_within(struct operands *operands, int64_t to, int64_t from, size_t size) {
  struct device *device = operands->device;
  const struct buffer *target = buffer_at(device, to), *source = buffer_at(device, from);
  void *memory = source->memory;
  size_t offset = (size_t)(from - source->base);
  if (operands->scratch) {
    bool saved =
        DEVICE_CALL(device, copy, operands->scratch, 0, memory, offset, size, &operands->error);
    operands->error.started = false; // nothing of value is overwritten yet
    if (!saved)
      return false;
    memory = operands->scratch;
    offset = 0;
  }
  return DEVICE_CALL(device, copy, target->memory, (size_t)(to - target->base), memory, offset,
                     size, &operands->error);
}

// Moves from `from`, or fills if that is null.
static bool overwrite(struct device *device, int64_t to, const int64_t *from, int byte,
                      int64_t size) {
  struct operand items[2] = {{.pattern = pattern_of_range(to, to + size), .writes = true}};
  struct operands operands = {.device = device, .items = items, .count = from ? 2 : 1};
  signals_hold();
  ranges_push(&operands.windows, to, to + size);
  if (from) {
    items[1] = (struct operand){.pattern = pattern_of_range(*from, *from + size), .reads = true};
    ranges_add_all(&operands.windows, RANGES_OF(*from, *from + size));
    operands.scratch_size = abs64(to - *from) < size ? (size_t)size : 0;
  }
  bool done = operands_prepare(&operands);
  if (done && from) {
    done = copy_within(&operands, to, *from, (size_t)size);
  } else if (done) {
    const struct buffer *target = buffer_at(device, to);
    done = DEVICE_CALL(device, fill, target->memory, (size_t)(to - target->base),
                       (unsigned char)byte, (size_t)size, &operands.error);
  }
  operands_finish(&operands, done);
  return done;
}

// A device takes a move that would otherwise fetch the source, or send the destination again.
bool resident_move(int64_t to, int64_t from, int64_t size) {
  if (size < LEAST_MOVE || to == from)
    return false;
  struct device *writer = find_holder(from, size, true);
  struct device *device = writer ? writer : find_holder(from, size, false);
  return device && ((writer && size >= LEAST_NEW_BUFFER) || has_any(device, to, to + size)) &&
         overwrite(device, to, &from, 0, size);
}

bool resident_fill(int64_t to, int byte, int64_t size) {
  struct device *device = size < LEAST_MOVE ? NULL : find_holder(to, size, false);
  return device && overwrite(device, to, NULL, byte, size);
}

void resident_forget(void) {
  while (buffers) {
    buffers->memory = NULL;
    buffer_free(buffers);
  }
}

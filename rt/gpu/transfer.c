// A call of the driver costs as much as copying tens of kilobytes, so ranges are not sent one by
// one. Evenly spaced equal ranges make a rectangle, and a few such series may be interleaved, as
// the columns of a halo are. Irregular ranges that lie close together cross in one piece with their
// gaps, through a staging area.
#include "rt/gpu/transfer.h"

#include "rt/gpu/stays.h"
#include "rt/report/report.h"

#include <stdlib.h>
#include <string.h>

enum {
  MAX_PERIOD = 8, // how many series may be interleaved
  LEAST_REPEATS = 6,
  LEAST_STAGED = 4,
  WIDEST_GAP = 1 << 14,
  WIDEST_STAGED = 1 << 16,
  STAGING_BYTES = 1 << 22
};

static int64_t width_of(const struct range *range) {
  return range->high - range->low;
}

static bool copy(const struct transfer *transfer, int64_t low, char *host,
                 struct driver_rectangle shape) {
  struct device *device = transfer->device;
  size_t offset = (size_t)(low - transfer->base);
  int64_t bytes = (int64_t)(shape.width * shape.rows * shape.planes);
  shape.to_device = transfer->precious != NULL;
  report_transfer(shape.to_device ? bytes : 0, shape.to_device ? 0 : bytes);
  stays_note_transfer(bytes);
  if (shape.rows > 1)
    return DEVICE_CALL(device, copy_rectangle, transfer->memory, offset, host, &shape,
                       transfer->error);
  if (shape.to_device)
    return DEVICE_CALL(device, upload, transfer->memory, offset, host, shape.width,
                       transfer->error);
  return DEVICE_CALL(device, download, transfer->memory, offset, host, shape.width,
                     transfer->error);
}

// How many times the first `period` ranges occur at even distances.
static int64_t count_repeats(const struct range *items, int64_t count, int64_t period) {
  if (count < 2 * period)
    return 1;
  int64_t pitch = items[period].low - items->low, same = period;
  while (same < count && items[same].low - items[same - period].low == pitch &&
         width_of(&items[same]) == width_of(&items[same - period]))
    same++;
  return same / period;
}

// `period` rectangles, which start at successive ranges.
struct series {
  int64_t period, rows, planes;
};

// Its period is zero if no series worth the name starts here.
static struct series find_series(const struct range *items, int64_t count) {
  for (int64_t period = 1; period <= MAX_PERIOD && 2 * period <= count; period++) {
    int64_t pitch = items[period].low - items->low, planes = 1;
    int64_t rows = pitch <= DRIVER_MAX_PITCH ? count_repeats(items, count, period) : 1;
    if (period == 1 && rows > 1 && rows < count && (items[rows].low - items->low) % pitch == 0)
      planes = count_repeats(items, count, rows);
    if (rows * planes >= LEAST_REPEATS || period * rows * planes == count)
      return (struct series){period, rows, planes};
  }
  return (struct series){0};
}

static bool copy_series(const struct transfer *transfer, const struct range *items,
                        struct series series) {
  size_t pitch = series.rows > 1 ? (size_t)(items[series.period].low - items->low) : 0;
  struct driver_rectangle shape = {
      .rows = (size_t)series.rows,
      .planes = (size_t)series.planes,
      .row_pitch = pitch,
      .plane_pitch = series.planes > 1 ? (size_t)(items[series.rows].low - items->low)
                                       : pitch * (size_t)series.rows};
  for (const struct range *first = items; first < items + series.period; first++) {
    shape.width = (size_t)width_of(first);
    if (!copy(transfer, first->low, pointer_to(first->low + transfer->shift), shape))
      return false;
  }
  return true;
}

// How many ranges from the first on may cross in one piece.
static int64_t count_neighbours(const struct transfer *transfer, const struct range *items,
                                int64_t count) {
  int64_t end = 1;
  for (; end < count && width_of(items) <= WIDEST_STAGED; end++) {
    int64_t gap = items[end - 1].high, next = items[end].low;
    if (next - gap > WIDEST_GAP || width_of(&items[end]) > WIDEST_STAGED ||
        items[end].high - items->low > STAGING_BYTES ||
        (transfer->precious && ranges_meet(transfer->precious, gap, next)) ||
        (count - end >= LEAST_REPEATS && find_series(items + end, count - end).period))
      break;
  }
  return end;
}

static bool copy_staged(const struct transfer *transfer, const struct range *items, int64_t count,
                        char *staging) {
  struct driver_rectangle whole = {
      .width = (size_t)(items[count - 1].high - items->low), .rows = 1, .planes = 1};
  bool uploads = transfer->precious;
  if (!uploads && !copy(transfer, items->low, staging, whole))
    return false;
  for (const struct range *range = items; range < items + count; range++) {
    char *own = pointer_to(range->low + transfer->shift),
         *staged = staging + (range->low - items->low);
    memcpy(uploads ? staged : own, uploads ? own : staged, (size_t)width_of(range));
  }
  return !uploads || copy(transfer, items->low, staging, whole);
}

bool transfer_run(const struct transfer *transfer, const struct ranges *bytes) {
  bool done = true;
  for (int64_t at = 0, taken; done && at < bytes->count; at += taken) {
    const struct range *items = bytes->items + at;
    struct series series = find_series(items, bytes->count - at);
    taken = series.period ? 0 : count_neighbours(transfer, items, bytes->count - at);
    char *staging =
        taken >= LEAST_STAGED ? calloc(1, (size_t)(items[taken - 1].high - items->low)) : NULL;
    if (staging) {
      done = copy_staged(transfer, items, taken, staging);
      free(staging);
      continue;
    }
    if (!series.period)
      series = (struct series){1, 1, 1};
    done = copy_series(transfer, items, series);
    taken = series.period * series.rows * series.planes;
  }
  return done;
}

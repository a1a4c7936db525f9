// A hull may take in bytes that the nest does not touch: pages that would fault, and bytes that
// another thread is writing. So an upload has the kernel copy them, which skips the pages that
// cannot be read, unless a view proves them all touched. An exact write comes back element by
// element. Any other is found by comparing the download with a snapshot of the upload: a byte that
// differs was written, and one that does not needs no store.
#include "rt/transfer.h"

#include "rt/report.h"
#include "rt/view.h"

#include <stdlib.h>
#include <string.h>

enum { WINDOW_ALIGNMENT = 128, SPARSEST = 16, SPARE_BYTES = 1 << 28, BUFFER_BYTES = 1 << 22 };

static bool is_on_device(const struct view *view) {
  return view_is_memory(view) && !view_has(view, STENCIL_CELL);
}

static bool is_write(const struct view *view) {
  return view_has(view, STENCIL_WRITE);
}
static bool is_inexact_write(const struct view *view) {
  return is_write(view) && !view->exact;
}
static bool is_read(const struct view *view) {
  return view_has(view, STENCIL_READ);
}

static bool is_dense_read(const struct view *view) {
  return is_read(view) && view->exact && view_widest_gap(view) == 0;
}

static int compare_ranges(const void *a, const void *b) {
  int64_t first = ((const struct stretch *)a)->low, second = ((const struct stretch *)b)->low;
  return (first > second) - (first < second);
}

// Sorts the ranges and unites those that meet.
static void unite(struct range_list *list) {
  qsort(list->items, (size_t)list->count, sizeof *list->items, compare_ranges);
  int count = 0;
  for (int i = 0; i < list->count; i++) {
    if (count && list->items[i].low <= list->items[count - 1].high)
      list->items[count - 1].high = max64(list->items[count - 1].high, list->items[i].high);
    else
      list->items[count++] = list->items[i];
  }
  list->count = count;
}

static bool no_memory(struct launch *launch) {
  return launch_refuse(launch, "the host has no memory for its transfers");
}

static bool collect(struct launch *launch, bool (*wanted)(const struct view *),
                    struct range_list *list) {
  list->count = 0;
  if (!(list->items = calloc((size_t)launch->nest->access_count + 1, sizeof *list->items)))
    return no_memory(launch);
  for (int i = 0; i < launch->nest->access_count; i++) {
    const struct view *view = &launch->views[i];
    if (is_on_device(view) && wanted(view))
      list->items[list->count++] = (struct stretch){.low = view->low, .high = view->high};
  }
  unite(list);
  return true;
}

static struct stretch *find(const struct range_list *list, int64_t address) {
  for (int i = 0; i < list->count; i++)
    if (list->items[i].low <= address && address < list->items[i].high)
      return &list->items[i];
  return NULL;
}

const struct stretch *transfer_window(const struct transfer *transfer, int array) {
  const struct stretch *window = find(&transfer->windows, transfer->arrays[array].low);
  return window ? window : &transfer->windows.items[0]; // the kernel does not reach this array
}

// An estimate of the bytes that an access touches.
static int64_t touched_bytes(const struct view *view) {
  int64_t points = box_size(&view->box, ~0u), hull = view->high - view->low;
  return points < hull / view->access->size ? points * view->access->size : hull;
}

static bool find_windows(struct transfer *transfer) {
  struct launch *launch = transfer->launch;
  size_t arrays = (size_t)launch->nest->array_count;
  struct range_list *windows = &transfer->windows;
  transfer->arrays = calloc(arrays + 1, sizeof *transfer->arrays);
  windows->items = calloc(arrays + 1, sizeof *windows->items);
  if (!transfer->arrays || !windows->items)
    return no_memory(launch);

  __int128 allowed = SPARE_BYTES;
  for (int i = 0; i < launch->nest->access_count; i++) {
    const struct view *view = &launch->views[i];
    if (!is_on_device(view))
      continue;
    struct stretch *hull = &transfer->arrays[view->access->array];
    bool first = hull->low == hull->high;
    hull->low = first ? view->low : min64(hull->low, view->low);
    hull->high = first ? view->high : max64(hull->high, view->high);
    allowed += (__int128)SPARSEST * touched_bytes(view);
  }
  for (size_t i = 0; i < arrays; i++)
    if (transfer->arrays[i].low < transfer->arrays[i].high)
      windows->items[windows->count++] = (struct stretch){
          .low = transfer->arrays[i].low & -WINDOW_ALIGNMENT, .high = transfer->arrays[i].high};
  unite(windows);
  if (windows->count == 0)
    windows->items[windows->count++] = (struct stretch){.high = WINDOW_ALIGNMENT};
  for (int i = 0; i < windows->count; i++)
    allowed -= windows->items[i].high - windows->items[i].low;
  return allowed >= 0 || launch_refuse(launch, "its data is too scattered to copy to a GPU");
}

static bool send(struct transfer *transfer, int64_t low, int64_t high, const void *from) {
  const struct stretch *window = find(&transfer->windows, low);
  struct driver_error error;
  if (!transfer->device->driver->upload(transfer->device->handle, window->buffer,
                                        (size_t)(low - window->low), from, (size_t)(high - low),
                                        &error))
    return launch_refuse(transfer->launch, "%s", error.text);
  report_transfer(high - low, 0);
  return true;
}

static bool holds(const struct range_list *list, const struct stretch *range) {
  const struct stretch *found = find(list, range->low);
  return found && found->high >= range->high;
}

static bool send_through_buffer(struct transfer *transfer, const struct stretch *range) {
  char *buffer = calloc(1, (size_t)min64(range->high - range->low, BUFFER_BYTES));
  bool sent = buffer || no_memory(transfer->launch);
  for (int64_t low = range->low; sent && low < range->high; low += BUFFER_BYTES) {
    int64_t high = min64(low + BUFFER_BYTES, range->high);
    pages_copy(buffer, low, high - low);
    sent = send(transfer, low, high, buffer);
  }
  free(buffer);
  return sent;
}

static bool send_reads(struct transfer *transfer) {
  struct range_list reads = {0}, dense = {0};
  bool sent = collect(transfer->launch, is_read, &reads) &&
              collect(transfer->launch, is_dense_read, &dense);
  for (int i = 0; sent && i < reads.count; i++) {
    const struct stretch *range = &reads.items[i];
    if (holds(&transfer->written, range) && find(&transfer->written, range->low)->before)
      continue;
    sent = holds(&dense, range) ? send(transfer, range->low, range->high, pointer_to(range->low))
                                : send_through_buffer(transfer, range);
  }
  free(reads.items);
  free(dense.items);
  return sent;
}

static bool take_snapshots(struct transfer *transfer) {
  struct launch *launch = transfer->launch;
  for (int i = 0; i < launch->nest->access_count; i++) {
    const struct view *view = &launch->views[i];
    if (!is_on_device(view) || !is_inexact_write(view))
      continue;
    struct stretch *range = find(&transfer->written, view->low);
    if (range->before)
      continue;
    if (!(range->before = calloc(1, (size_t)(range->high - range->low))))
      return no_memory(launch);
    pages_copy(range->before, range->low, range->high - range->low);
  }
  return true;
}

bool transfer_upload(struct transfer *transfer) {
  struct launch *launch = transfer->launch;
  if (!find_windows(transfer) || !collect(launch, is_write, &transfer->written))
    return false;
  for (int i = 0; i < transfer->windows.count; i++) {
    struct stretch *window = &transfer->windows.items[i];
    struct driver_error error;
    window->buffer = transfer->device->driver->allocate(
        transfer->device->handle, (size_t)(window->high - window->low), &error);
    if (!window->buffer)
      return launch_refuse(launch, "%s", error.text);
  }

  bool sent = take_snapshots(transfer) && send_reads(transfer);
  // These go last, so that the device starts from exactly the snapshot.
  for (int i = 0; sent && i < transfer->written.count; i++) {
    const struct stretch *range = &transfer->written.items[i];
    sent = !range->before || send(transfer, range->low, range->high, range->before);
  }
  return sent;
}

bool transfer_download(struct transfer *transfer) {
  for (int i = 0; i < transfer->written.count; i++) {
    struct stretch *range = &transfer->written.items[i];
    const struct stretch *window = find(&transfer->windows, range->low);
    size_t size = (size_t)(range->high - range->low);
    struct driver_error error;
    if (!(range->after = malloc(size)))
      return no_memory(transfer->launch);
    if (!transfer->device->driver->download(transfer->device->handle, window->buffer,
                                            (size_t)(range->low - window->low), range->after, size,
                                            &error))
      return launch_refuse(transfer->launch, "%s", error.text);
    report_transfer(0, (int64_t)size);
  }
  return true;
}

static void commit_changes(const struct stretch *range) {
  enum { BLOCK = 64 };
  int64_t size = range->high - range->low;
  for (int64_t block = 0; block < size; block += BLOCK) {
    int64_t end = min64(block + BLOCK, size);
    if (memcmp(range->before + block, range->after + block, (size_t)(end - block)) == 0)
      continue;
    for (int64_t at = block; at < end; at++)
      if (range->before[at] != range->after[at]) // volatile, lest it become a wider store
        *(volatile char *)pointer_to(range->low + at) = range->after[at];
  }
}

static void commit_view(const struct view *view, const struct stretch *range) {
  // Loops that step over adjacent bytes make one run.
  uint32_t mask = (1u << view->box.depth) - 1;
  int64_t run = view->access->size, start = view->base;
  for (int round = 0; round < view->box.depth; round++)
    for (int depth = 0; depth < view->box.depth; depth++) {
      int64_t stride = view->strides[depth], last = view->box.spans[depth].last;
      if (!mask_has(mask, depth) || abs64(stride) > run)
        continue;
      mask &= ~(1u << depth);
      run += abs64(stride) * last;
      start += min64(stride * last, 0);
    }
  int64_t counters[STENCIL_MAX_DEPTH] = {0};
  do {
    int64_t address = start;
    for (int depth = 0; depth < view->box.depth; depth++)
      address += view->strides[depth] * counters[depth];
    memcpy(pointer_to(address), range->after + (address - range->low), (size_t)run);
  } while (box_next_point(&view->box, mask, counters));
}

void transfer_commit(const struct transfer *transfer) {
  for (int i = 0; i < transfer->written.count; i++)
    if (transfer->written.items[i].before)
      commit_changes(&transfer->written.items[i]);
  for (int i = 0; i < transfer->launch->nest->access_count; i++) {
    const struct view *view = &transfer->launch->views[i];
    const struct stretch *range = find(&transfer->written, view->low);
    if (is_on_device(view) && is_write(view) && !range->before)
      commit_view(view, range);
  }
}

void transfer_release(struct transfer *transfer) {
  for (int i = 0; i < transfer->windows.count; i++)
    if (transfer->windows.items[i].buffer)
      transfer->device->driver->release(transfer->device->handle,
                                        transfer->windows.items[i].buffer);
  for (int i = 0; i < transfer->written.count; i++) {
    free(transfer->written.items[i].before);
    free(transfer->written.items[i].after);
  }
  free(transfer->windows.items);
  free(transfer->written.items);
  free(transfer->arrays);
}

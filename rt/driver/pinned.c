// A device reads and writes only pinned memory at full speed and without the host's waiting. The
// program's own cannot be pinned: that is slower than copying it, and it may be freed at any time.
// So a transfer goes in chunks through a ring of pinned staging, and the host's threads copy one
// chunk while the device moves another, or still runs kernels.
#include "rt/base/settings.h"
#include "rt/base/share.h"
#include "rt/driver/stream.h"
#include "rt/report/report.h"

#include <string.h>
#include <sys/mman.h>

enum {
  LEAST_CHUNK = 1 << 18,
  MOST_CHUNK = STREAM_STAGING / 4,
  CHUNK_ALIGNMENT = 256,
  SLICE = 1 << 17, // of a chunk, for one thread
  MOST_THREADS = 16
};

static size_t least(size_t a, size_t b) {
  return a < b ? a : b;
}

static void copy_slice(void *context, int thread, int64_t slice) {
  (void)thread;
  const struct command *chunk = context;
  size_t at = (size_t)slice * SLICE, end = least(at + SLICE, chunk->width * chunk->rows);
  bool uploads = chunk->kind == COMMAND_UPLOAD;
  for (size_t row = at / chunk->width, column = at % chunk->width; at < end; row++, column = 0) {
    size_t length = least(chunk->width - column, end - at);
    char *own = chunk->host + row * chunk->pitch + column, *staged = chunk->staged + at;
    memcpy(uploads ? staged : own, uploads ? own : staged, length);
    at += length;
  }
}

int64_t pinned_copy(const struct command *chunk) {
  int64_t started = report_clock();
  size_t slices = (chunk->width * chunk->rows + SLICE - 1) / SLICE;
  int threads = (int)least(least(slices, MOST_THREADS), (size_t)settings.threads);
  share_out(threads ? threads : 1, (int64_t)slices, false, copy_slice, (void *)chunk);
  return report_set_aside(started);
}

// A fork would make the pages copy-on-write, after which the device might see the child's.
bool pinned_prepare(struct stream *stream, struct driver_error *error) {
  if (stream->staging)
    return true;
  void *pages =
      mmap(NULL, STREAM_STAGING, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    return driver_fail_for_memory(error);
  madvise(pages, STREAM_STAGING, MADV_DONTFORK);
  madvise(pages, STREAM_STAGING, MADV_HUGEPAGE);
  stream->staging = stream->vendor->calls->pin(stream, pages, STREAM_STAGING);
  if (!(stream->staging_is_mapped = stream->staging == pages))
    munmap(pages, STREAM_STAGING);
  return true;
}

// Pages that are still pinned must not be mapped for another use.
void pinned_close(struct stream *stream, bool entered) {
  if (!stream->staging || !entered)
    return;
  stream->vendor->calls->unpin(stream, stream->staging);
  if (stream->staging_is_mapped)
    munmap(stream->staging, STREAM_STAGING);
}

static bool submit_chunk(struct stream *stream, struct command *chunk, struct driver_error *error) {
  size_t size = (chunk->width * chunk->rows + CHUNK_ALIGNMENT - 1) & -(size_t)CHUNK_ALIGNMENT;
  if (stream->retired == stream->issued) // the start of the ring may still be in the caches
    stream->staging_tail = stream->staging_head = 0;
  uint64_t start = stream->staging_head, rest = STREAM_STAGING - start % STREAM_STAGING;
  if (rest < size)
    start += rest;
  while (start + size - stream->staging_tail > STREAM_STAGING && stream->retired < stream->issued)
    if (!stream_retire_oldest(stream, error))
      return false;
  stream->staging_head = start + size;
  chunk->staged = stream->staging + start % STREAM_STAGING;
  return stream_submit(stream, chunk, error);
}

// A chunk is some rows of one plane, or a part of one row.
static bool submit_chunks(struct stream *stream, void *buffer, size_t offset, char *host,
                          const struct driver_rectangle *shape, struct driver_error *error) {
  size_t most = least(shape->width * shape->rows * shape->planes / 8, MOST_CHUNK);
  most = most < LEAST_CHUNK ? LEAST_CHUNK : most & -(size_t)SLICE;
  size_t width = least(shape->width, most), rows = most / width;
  for (size_t plane = 0; plane < shape->planes; plane++)
    for (size_t row = 0; row < shape->rows; row += rows)
      for (size_t column = 0; column < shape->width; column += width) {
        size_t skip = plane * shape->plane_pitch + row * shape->row_pitch + column;
        struct command chunk = {.kind = shape->to_device ? COMMAND_UPLOAD : COMMAND_DOWNLOAD,
                                .memory = buffer,
                                .offset = offset + skip,
                                .width = least(width, shape->width - column),
                                .rows = least(rows, shape->rows - row),
                                .pitch = shape->row_pitch,
                                .host = host + skip};
        if (!submit_chunk(stream, &chunk, error))
          return false;
      }
  return true;
}

bool pinned_copy_rectangle(void *device, void *buffer, size_t offset, void *host,
                           const struct driver_rectangle *shape, struct driver_error *error) {
  if (!stream_enter(device, error))
    return false;
  bool done = shape->width == 0 || submit_chunks(device, buffer, offset, host, shape, error);
  if (!shape->to_device) // even after a failure, since the chunks in flight point into `host`
    done &= stream_drain(device, error);
  return stream_leave(device, done);
}

bool pinned_upload(void *device, void *buffer, size_t offset, const void *from, size_t size,
                   struct driver_error *error) {
  struct driver_rectangle shape = {.width = size, .rows = 1, .planes = 1, .to_device = true};
  return pinned_copy_rectangle(device, buffer, offset, (void *)from, &shape, error);
}

bool pinned_download(void *device, void *buffer, size_t offset, void *to, size_t size,
                     struct driver_error *error) {
  struct driver_rectangle shape = {.width = size, .rows = 1, .planes = 1};
  return pinned_copy_rectangle(device, buffer, offset, to, &shape, error);
}

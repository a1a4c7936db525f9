// Allocating or freeing a device's memory takes up to milliseconds and may wait for all its work.
// So a released block is kept for the next request of about its size. It is reused at once, even if
// commands on it are in flight: those of its new owner come after them.
#include "rt/driver/stream.h"

#include <stdlib.h>

// The idle blocks hold at most this part of the device, since the program may have its own uses.
enum { MOST_IDLE_BLOCKS = 32, IDLE_PART = 4, SLACK_BYTES = 4096 };

// The list has the last released first.
struct block {
  struct block *next;
  void *memory;
  size_t size;
  bool idle;
};

// Frees the idle blocks but for the latest, up to this size.
static void trim(struct stream *stream, size_t allowed) {
  int count = 0;
  for (struct block **link = &stream->blocks, *block; (block = *link);) {
    if (!block->idle || (count < MOST_IDLE_BLOCKS && block->size <= allowed)) {
      count += block->idle;
      allowed -= block->idle ? block->size : 0;
      link = &block->next;
      continue;
    }
    struct driver_error ignored;
    if (!stream_enter(stream, &ignored))
      return;
    if (stream_drain(stream, &ignored))
      stream->vendor->calls->release(stream, block->memory);
    stream_leave(stream, true);
    *link = block->next;
    free(block);
  }
}

// OpenCL would let the sum exceed the device, and fail at the first use.
static void *allocate(struct stream *stream, size_t size, struct driver_error *error) {
  size_t held = 0;
  for (const struct block *block = stream->blocks; block; block = block->next)
    held += block->size;
  if (size > stream->memory_bytes - held) {
    driver_fail(error, "the device is out of memory");
    return NULL;
  }
  if (!stream_enter(stream, error))
    return NULL;
  void *memory =
      pinned_prepare(stream, error) ? stream->vendor->calls->allocate(stream, size, error) : NULL;
  stream_leave(stream, true);
  return memory;
}

void *pool_allocate(void *device, size_t size, struct driver_error *error) {
  struct stream *stream = device;
  struct block *best = NULL;
  bool any_idle = false;
  for (struct block *block = stream->blocks; block; block = block->next) {
    any_idle |= block->idle;
    if (block->idle && block->size >= size && block->size - size <= size / 4 + SLACK_BYTES &&
        (!best || block->size < best->size))
      best = block;
  }
  if (best) {
    best->idle = false;
    return best->memory;
  }
  struct block *block = driver_calloc(sizeof *block, error);
  if (!block)
    return NULL;
  block->size = size ? size : 1;
  if (!(block->memory = allocate(stream, block->size, error)) && any_idle) {
    trim(stream, 0);
    block->memory = allocate(stream, block->size, error);
  }
  if (!block->memory) {
    free(block);
    return NULL;
  }
  block->next = stream->blocks;
  stream->blocks = block;
  stream->has_fresh_memory = true;
  return block->memory;
}

void pool_release(void *device, void *buffer) {
  struct stream *stream = device;
  struct block **link = &stream->blocks;
  while ((*link)->memory != buffer)
    link = &(*link)->next;
  struct block *block = *link;
  *link = block->next;
  block->idle = true;
  block->next = stream->blocks;
  stream->blocks = block;
  trim(stream, stream->memory_bytes / IDLE_PART);
}

size_t pool_count(void *device) {
  size_t count = 0;
  for (const struct block *block = ((struct stream *)device)->blocks; block; block = block->next)
    count += !block->idle;
  return count;
}

void pool_close(struct stream *stream, bool entered) {
  for (struct block *block; (block = stream->blocks); free(block)) {
    stream->blocks = block->next;
    if (entered)
      stream->vendor->calls->release(stream, block->memory);
  }
}

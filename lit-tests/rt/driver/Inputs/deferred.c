#include "deferred.h"

#include "harness.h"

#include <stdlib.h>
#include <string.h>

enum { JUNK = 0xa5, MOST_COMMANDS = 1 << 14, MOST_BLOCKS = 256 };

static struct work {
  char *to;
  const char *from; // null for a fill
  size_t to_pitch, from_pitch, width, rows;
  int64_t factor, addend;
  bool scales, failed;
} commands[MOST_COMMANDS];
static long count, done;
static bool any_failed;

static struct {
  char *memory;
  size_t size;
} blocks[MOST_BLOCKS];
static size_t allocated;

void device_pin(void *memory, size_t size) {
  int at = 0;
  while (blocks[at].memory)
    at++;
  blocks[at].memory = memory;
  blocks[at].size = size;
}

void *device_allocate(size_t size) {
  if (allocated + size > (size_t)number_in("FREE_BYTES", DEVICE_BYTES))
    return NULL;
  void *memory = memset(malloc(size), JUNK, size);
  allocated += size;
  device_pin(memory, size);
  return memory;
}

static int block_at(const char *address) {
  int at = 0;
  while (at < MOST_BLOCKS && (uintptr_t)address - (uintptr_t)blocks[at].memory >= blocks[at].size)
    at++;
  return at;
}

void device_unpin(void *memory) {
  int at = block_at(memory);
  assert(at < MOST_BLOCKS ? blocks[at].memory == memory && done == count : !!getenv("FAIL_CALL"));
  if (at < MOST_BLOCKS)
    memset(&blocks[at], 0, sizeof *blocks);
}

void device_free(void *memory) {
  allocated -= blocks[block_at(memory)].size;
  device_unpin(memory);
  free(memory);
}

int device_count_blocks(void) {
  int used = 0;
  for (int at = 0; at < MOST_BLOCKS; at++)
    used += blocks[at].memory != NULL;
  return used;
}

static void run(const struct work *work) {
  for (size_t i = 0; work->scales && i < work->width; i++)
    ((int64_t *)work->to)[i] = ((const int64_t *)work->from)[i] * work->factor + work->addend;
  for (size_t row = 0; row < work->rows; row++)
    if (work->from)
      memcpy(work->to + row * work->to_pitch, work->from + row * work->from_pitch, work->width);
    else
      memset(work->to, (int)work->addend, work->width);
}

bool deferred_run(long end, bool fails, bool sticky) {
  for (; done < end; done++) {
    struct work *work = &commands[done];
    any_failed |= work->failed = fails || done + 1 == number_in("FAIL_COMMAND", 0);
    if (!work->failed)
      run(work);
  }
  return !fails && !(sticky ? any_failed : end && commands[end - 1].failed);
}

bool deferred_has_failed(void) {
  return any_failed;
}

static void defer(struct work work) {
  assert(count < MOST_COMMANDS);
  commands[count++] = work;
  if (getenv("EAGER"))
    deferred_run(count, false, false);
}

// Pinning is not needed for a right result, and is allowed to fail.
void defer_copy(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                size_t rows) {
  assert(width > 0 && rows > 0 && (rows == 1 || (to_pitch >= width && from_pitch >= width)));
  assert(getenv("FAIL_CALL") || width == sizeof(uint32_t) /* OpenCL's probe */ ||
         (block_at(to) < MOST_BLOCKS && block_at(from) < MOST_BLOCKS));
  defer((struct work){.to = to,
                      .from = from,
                      .to_pitch = to_pitch,
                      .from_pitch = from_pitch,
                      .width = width,
                      .rows = rows});
}

void defer_fill(void *to, unsigned char byte, size_t size) {
  defer((struct work){.to = to, .width = size, .rows = 1, .addend = byte});
}

void defer_scale(void *const *arguments, size_t items) {
  defer((struct work){.to = *(char **)arguments[0],
                      .from = *(char **)arguments[1],
                      .width = items,
                      .factor = *(int64_t *)arguments[2],
                      .addend = *(int64_t *)arguments[3],
                      .scales = true});
}

long deferred_count(void) {
  return count;
}

long deferred_waiting(void) {
  return count - done;
}

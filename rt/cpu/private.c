#include "rt/cpu/private.h"

#include "rt/access/view.h"
#include "rt/base/heap.h"
#include "rt/base/signals.h"
#include "rt/base/status.h"

#include <string.h>

enum { LINE_BYTES = 64, MAX_COPY_BYTES = 1 << 28 };

bool private_has_reductions(const struct stencil_nest *nest) {
  for (int i = 0; i < nest->private_count; i++)
    if (nest->privates[i].kind != STENCIL_SCRATCH)
      return true;
  return false;
}

static struct private_copy measure(const struct launch *launch, const struct stencil_private *array,
                                   bool *aligned) {
  int64_t low = INT64_MAX, high = INT64_MIN;
  for (int i = 0; i < launch->nest->access_count; i++) {
    const struct view *view = &launch->views[i];
    if (view->access->array != array->array || !view_is_memory(view))
      continue;
    low = min64(low, view->low);
    high = max64(high, view->high);
    *aligned &= array->kind == STENCIL_SCRATCH || view->low % array->size == 0;
  }
  return low < high ? (struct private_copy){.low = low, .size = high - low}
                    : (struct private_copy){0};
}

PART(privates) static int64_t count_affordable(const struct launch *launch) {
  int64_t most = INT64_MAX;
  for (int i = 0; i < launch->nest->private_count; i++) {
    const struct stencil_private *array = &launch->nest->privates[i];
    int64_t size = max64(1, measure(launch, array, &(bool){true}).size);
    // Clearing and merging a copy must not outweigh the work that it shares out.
    most = min64(most, (array->kind == STENCIL_SCRATCH ? MAX_COPY_BYTES
                                                       : min64(MAX_COPY_BYTES, launch->work / 4)) /
                           size);
  }
  return max64(most, 1);
}

int64_t private_most_copies(const struct launch *launch) {
  return launch->nest->private_count ? count_affordable(launch) : INT64_MAX;
}

bool private_allocate(struct private_copies *copies, struct launch *launch, int threads,
                      int64_t pieces) {
  const struct stencil_nest *nest = launch->nest;
  for (copies->count = 0; copies->count < nest->private_count;) {
    const struct stencil_private *array = &nest->privates[copies->count];
    bool aligned = true;
    struct private_copy *copy = &copies->arrays[copies->count++];
    *copy = measure(launch, array, &aligned);
    int64_t number = array->kind == STENCIL_SCRATCH ? threads : pieces;
    if (!aligned || copy->size > MAX_COPY_BYTES / number)
      return launch_refuse(launch, "a temporary or reduced array is too large to copy");
    // A copy has the real array's place within a cache line, and shares no line with another.
    copy->pitch = (copy->size / LINE_BYTES + 3) * LINE_BYTES;
    signals_hold();
    copy->memory = heap_aligned(LINE_BYTES, (size_t)(copy->pitch * number));
    if (!copy->memory)
      return launch_refuse(launch, "there is no memory for copies of an array");
  }
  return true;
}

void private_release(struct private_copies *copies) {
  for (int i = 0; i < copies->count; i++)
    heap_free_aligned(copies->arrays[i].memory);
}

static char *copy_at(const struct private_copy *copy, int64_t number) {
  return copy->memory + number * copy->pitch + (copy->low & (LINE_BYTES - 1));
}

// The low bytes are the element.
union element {
  uint64_t bits;
  float single;
  double twice;
};

static union element identity_of(const struct stencil_private *array) {
  union element identity = {0};
  double value = array->kind == STENCIL_FLOAT_ADD ? -0.0 : 1.0;
  if (array->kind == STENCIL_AND)
    identity.bits = ~0ull >> (64 - 8 * array->size);
  else if (array->kind >= STENCIL_FLOAT_ADD && array->size == sizeof(float))
    identity.single = (float)value;
  else if (array->kind >= STENCIL_FLOAT_ADD)
    identity.twice = value;
  return identity;
}

void private_begin_piece(const struct private_copies *copies, const struct stencil_nest *nest,
                         int thread, int64_t piece, bool last, int64_t *shifts) {
  for (int i = 0; i < copies->count; i++) {
    const struct stencil_private *array = &nest->privates[i];
    const struct private_copy *copy = &copies->arrays[i];
    bool scratch = array->kind == STENCIL_SCRATCH;
    char *memory = copy_at(copy, scratch ? thread : piece);
    shifts[i] = scratch && last ? 0 : (int64_t)(uintptr_t)memory - copy->low;
    if (scratch)
      continue;
    union element identity = identity_of(array);
    if (identity.bits == 0)
      memset(memory, 0, (size_t)copy->size);
    else
      for (int64_t at = 0; at < copy->size; at += array->size)
        memcpy(memory + at, &identity, (size_t)array->size);
  }
}

static union element combine(const struct stencil_private *array, union element a,
                             union element b) {
  bool add = array->kind == STENCIL_FLOAT_ADD;
  switch (array->kind) {
  case STENCIL_ADD:
    return (union element){a.bits + b.bits};
  case STENCIL_AND:
    return (union element){a.bits & b.bits};
  case STENCIL_OR:
    return (union element){a.bits | b.bits};
  case STENCIL_XOR:
    return (union element){a.bits ^ b.bits};
  default:
    if (array->size == sizeof(float))
      return (union element){.single = add ? a.single + b.single : a.single * b.single};
    return (union element){.twice = add ? a.twice + b.twice : a.twice * b.twice};
  }
}

// Inlined for each size, so that the copies are plain loads and stores.
__attribute__((always_inline)) static inline void merge_copy(const struct stencil_private *array,
                                                             const struct private_copy *copy,
                                                             int64_t piece, size_t size) {
  uint64_t identity = identity_of(array).bits;
  const char *parts = copy_at(copy, piece);
  for (int64_t at = 0; at < copy->size; at += (int64_t)size) {
    union element part = {0}, total = {0};
    memcpy(&part, parts + at, size);
    if (part.bits == identity)
      continue; // the element may not even exist
    memcpy(&total, pointer_to(copy->low + at), size);
    total = combine(array, total, part);
    memcpy(pointer_to(copy->low + at), &total, size);
  }
}

void private_merge(const struct private_copies *copies, const struct stencil_nest *nest,
                   int64_t pieces) {
  for (int i = 0; i < copies->count; i++) {
    const struct stencil_private *array = &nest->privates[i];
    status_before_code();
    for (int64_t piece = 0; array->kind != STENCIL_SCRATCH && piece < pieces; piece++) {
      if (array->size == sizeof(int32_t))
        merge_copy(array, &copies->arrays[i], piece, sizeof(int32_t));
      else if (array->size == sizeof(int64_t))
        merge_copy(array, &copies->arrays[i], piece, sizeof(int64_t));
      else
        merge_copy(array, &copies->arrays[i], piece, (size_t)array->size);
    }
    status_after_code(0, NULL, 0);
  }
}

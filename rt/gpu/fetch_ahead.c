#include "rt/gpu/fetch_ahead.h"

#include <string.h>

enum { HISTORY = 16, FIRST_COUNT = 8, MAX_RUNS = 1 << 16, MAX_BYTES = 1 << 26 };

// A touch, and the `count` elements that were predicted from it on, if any.
struct stream {
  int64_t address, stride, count;
  bool writes;
};

static __thread struct stream history[HISTORY]; // the latest first
static __thread int length;

// A series may skip elements that need no work, such as those of a border.
static bool continues(const struct stream *stream, int64_t address, int64_t size) {
  int64_t stride = abs64(stream->stride);
  int64_t beyond =
      (address - stream->address) * (stream->stride < 0 ? -1 : 1) - stride * stream->count;
  return stream->count && -size < beyond && beyond <= stride * stream->count &&
         (stride <= 2 * size || beyond % stride == 0);
}

// The shortest distance at which two earlier touches lead to this one, or zero.
static int64_t find_stride(int64_t address, bool writes) {
  int64_t best = 0;
  for (int i = 0; i < length; i++) {
    int64_t stride = address - history[i].address;
    if (history[i].writes != writes || stride == 0 || abs64(stride) > INT32_MAX ||
        (best && abs64(stride) >= abs64(best)))
      continue;
    for (int k = i + 1; k < length; k++)
      if (history[k].writes == writes && history[k].address == history[i].address - stride)
        best = stride;
  }
  return best;
}

struct pattern ahead_predict(struct range touch, bool writes) {
  int64_t size = touch.high - touch.low;
  struct stream stream = {.address = touch.low, .writes = writes};
  int at = 0;
  while (at < length && (history[at].writes != writes || !continues(&history[at], touch.low, size)))
    at++;
  if (at < length) {
    stream.stride = history[at].stride;
    stream.count =
        min64(2 * history[at].count, abs64(stream.stride) <= size ? MAX_BYTES / size : MAX_RUNS);
  } else {
    stream.stride = find_stride(touch.low, writes);
    stream.count = stream.stride ? FIRST_COUNT : 0;
    at = length < HISTORY ? length++ : HISTORY - 1;
  }
  memmove(history + 1, history, (size_t)at * sizeof *history);
  history[0] = stream;

  int64_t reach = stream.stride * (stream.count - 1);
  struct pattern pattern =
      pattern_of_range(touch.low + min64(reach, 0), touch.high + max64(reach, 0));
  if (abs64(stream.stride) > size) {
    pattern.run = size;
    pattern.steps[pattern.step_count++] = (struct pattern_step){abs64(stream.stride), stream.count};
  }
  return pattern;
}

void ahead_reset(void) {
  length = 0;
}

#include "rt/shape.h"

#include <stdlib.h>

enum { MOST_TILES_PER_TASK = 128, TASKS_PER_THREAD = 4, LEAST_SKEW = 2 };

static int64_t knob(const char *name, int64_t value) {
  const char *text = getenv(name);
  return text ? atoll(text) : value;
}

bool shape_fits_cache(struct hardware hardware, int64_t bytes) {
  return bytes <= hardware.level2_bytes * hardware.threads * knob("K_FIT", 100) / 100;
}

static int64_t root(int64_t square) {
  int64_t side = 1;
  while ((side + 1) * (side + 1) <= square)
    side += side / 16 + 1;
  return side;
}

// A trapezoid narrows by the skew on each side, and should not run out.
static int64_t most_trapezoids(int64_t count, int64_t skew) {
  return max64(1, count / (3 * skew));
}

static void share_among_threads(struct shape *shape, int threads, const int64_t *counts) {
  int64_t majors, minors;
  for (;; shape->skew = max64(shape->skew * 3 / 4, LEAST_SKEW)) {
    majors = most_trapezoids(counts[AXIS_MAJOR], shape->skew);
    minors = most_trapezoids(counts[AXIS_MINOR], 2 * shape->skew);
    if ((majors >= 2 && majors * minors >= threads) || shape->skew == LEAST_SKEW)
      break;
  }
  if (majors >= threads) {
    int64_t wanted =
        max64(knob("K_TASKS", TASKS_PER_THREAD),
              divide_up(shape->tiles[AXIS_MAJOR], (int64_t)MOST_TILES_PER_TASK * threads));
    majors = min64(majors / threads, wanted) * threads;
    minors = 1;
  } else {
    // The pair that keeps the most threads busy, and of those the one with fewest columns.
    int64_t best[AXES] = {majors, 1}, best_busy = 0;
    for (int64_t across = 1; across <= minors && across <= threads; across++)
      for (int64_t down = majors; down > majors / 2; down--) {
        int64_t busy = 32 * down * across / divide_up(down * across, threads) / threads;
        if (busy > best_busy) {
          best_busy = busy;
          best[AXIS_MAJOR] = down;
          best[AXIS_MINOR] = across;
        }
      }
    majors = best[AXIS_MAJOR];
    minors = best[AXIS_MINOR];
  }
  shape->trapezoids[AXIS_MAJOR] = (int)max64(majors, 2);
  shape->trapezoids[AXIS_MINOR] = (int)minors;
}

struct shape shape_choose(struct hardware hardware, const int64_t *counts, int64_t bytes,
                          int64_t work, const int64_t *tile) {
  (void)work;
  int64_t cell = divide_up(bytes, counts[AXIS_MAJOR] * counts[AXIS_MINOR]);
  int64_t near = hardware.level2_bytes * 3 / 4 / cell;
  int64_t far = hardware.level3_bytes / 2 / min64(hardware.threads, 8) / cell;
  int64_t height, width = 1, skew;
  if (counts[AXIS_MINOR] == 1) {
    int64_t cells = near >= 32 ? near : far;
    height = max64(1, cells / (cells > 1024 ? 2 : 8));
    skew = cells - height;
  } else if (near >= 4096) {
    height = 8;
    skew = min64(32, near / 256 - height);
    width = near / (skew + height) - skew;
  } else {
    height = 1;
    skew = min64(16, root(far) / 2);
    width = far / (skew + 3) - skew;
  }
  height = tile[AXIS_MAJOR] ? tile[AXIS_MAJOR] : knob("K_H", height);
  width = tile[AXIS_MINOR] ? tile[AXIS_MINOR] : max64(knob("K_W", width), 1);
  struct shape shape = {.tiles = {(int)min64(divide_up(counts[AXIS_MAJOR], height), 1 << 30),
                                  (int)min64(divide_up(counts[AXIS_MINOR], width), 1 << 16)},
                        .skew = max64(knob("K_S", skew), LEAST_SKEW)};
  share_among_threads(&shape, hardware.threads, counts);
  return shape;
}

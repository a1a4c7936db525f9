#include "rt/tiling/tile_sizes.h"

enum {
  MOST_TILES_PER_TASK = 128,
  TASKS_PER_THREAD = 4,
  FEW_THREADS = 8, // of which an idle one counts
  LEAST_SKEW = 2,
  // By then the trips through memory are a small part of the time.
  ENOUGH_SKEW_IN_ROWS = 48,
  ENOUGH_SKEW_IN_PLANES = 24,
  TILE_PLANES = 4,
  TILE_ROWS = 8,
  WIDEST_REACH = 8,   // of one link, so that a short chain gets more trapezoids
  LARGEST_POINT = 256 // bytes in all arrays; more is taken for a row of a plane
};

bool tile_sizes_fit_cache(struct hardware hardware, int64_t bytes) {
  return bytes <= hardware.level2_bytes * hardware.threads + hardware.level3_bytes / 2;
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

static void share_among_threads(struct tile_sizes *shape, int threads, int tasks,
                                const int64_t *counts) {
  int64_t majors, minors;
  for (;; shape->skew = max64(shape->skew * 3 / 4, LEAST_SKEW)) {
    majors = most_trapezoids(counts[AXIS_MAJOR], shape->skew);
    minors = most_trapezoids(counts[AXIS_MINOR], 2 * shape->skew);
    if ((majors >= 2 && majors * minors >= threads) || shape->skew == LEAST_SKEW)
      break;
  }
  if (majors >= threads) {
    int64_t wanted =
        max64(tasks, divide_up(shape->tiles[AXIS_MAJOR], (int64_t)MOST_TILES_PER_TASK * threads));
    majors = min64(majors / threads, wanted) * threads;
    minors = 1;
    majors += shape->has_halves = threads > 1 && threads <= FEW_THREADS;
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

// Short rows lose more, to their ends and to the processor's prefetcher, than the level 2 cache
// gains. So a tile's working set may spill into a thread's share of level 3.
static int64_t working_set(struct hardware hardware) {
  int sharers = hardware.sharers ? hardware.sharers : USUAL_SHARERS;
  int64_t share = hardware.level3_bytes / 2 / min64(hardware.threads, sharers);
  return max64(hardware.level2_bytes * 3 / 4, share);
}

// Each thread keeps one trapezoid in its own cache. A deeper batch spares barriers, but its gaps
// move between the caches.
static struct tile_sizes choose_in_cache(int threads, const int64_t *counts, int64_t work) {
  enum { BARRIERS_WORK = 1 << 19, USUAL_SKEW = 4 };
  struct tile_sizes shape = {
      .tiles = {1, 1}, .skew = max64(root(BARRIERS_WORK * counts[AXIS_MAJOR] / work), USUAL_SKEW)};
  share_among_threads(&shape, threads, 1, counts);
  return shape;
}

struct tile_sizes tile_sizes_choose(struct hardware hardware, const int64_t *counts, int64_t bytes,
                                    int64_t work, int links, const int64_t *tile) {
  if (tile_sizes_fit_cache(hardware, bytes))
    hardware.threads = (int)max64(1, min64(hardware.threads, work / hardware.step_work));
  if (bytes <= hardware.level2_bytes * hardware.threads * 3 / 4 && !tile[AXIS_MAJOR] &&
      !tile[AXIS_MINOR])
    return hardware.threads > 1 ? choose_in_cache(hardware.threads, counts, work)
                                : (struct tile_sizes){0};
  int64_t cell = divide_up(bytes, counts[AXIS_MAJOR] * counts[AXIS_MINOR]);
  int64_t cells = working_set(hardware) / cell, height = 1, width = 1, skew;
  if (counts[AXIS_MINOR] == 1) {
    height = max64(1, hardware.level2_bytes / 2 / cell);
    skew = min64(cells - height, cell > LARGEST_POINT ? ENOUGH_SKEW_IN_ROWS : INT64_MAX);
  } else if (cell <= LARGEST_POINT) {
    skew = min64(ENOUGH_SKEW_IN_ROWS, root(cells) / 4);
    // Each box has a cost of its own, so it takes as many rows as level 2 holds.
    height = max64(min64(TILE_ROWS, skew / 4 + 1),
                   min64(hardware.level2_bytes * 5 / 8 / cell / counts[AXIS_MINOR], 2 * skew));
    height -= height > STENCIL_PAIR_ROWS ? height % STENCIL_PAIR_ROWS : 0;
    skew = min64(skew, (int64_t)WIDEST_REACH * links);
    width = cells / (skew + height) - skew;
  } else {
    // A tile with its halo fits level 2, and the tiles that lean on each other level 3.
    int64_t rows = hardware.level2_bytes * 2 / 3 / cell;
    height = max64(TILE_PLANES, min64(rows / counts[AXIS_MINOR] - 2, 4 * TILE_PLANES) & -2);
    width = max64(rows / (height + 2) - 2, TILE_ROWS);
    skew = min64(ENOUGH_SKEW_IN_PLANES, root(cells) - (width + height) / 2);
    skew = max64(skew, root(cells) / 2 < TILE_ROWS ? root(cells) / 2 : TILE_ROWS);
  }
  height = tile[AXIS_MAJOR] ? tile[AXIS_MAJOR] : height;
  width = tile[AXIS_MINOR] ? tile[AXIS_MINOR] : max64(width, 1);
  struct tile_sizes shape = {.tiles = {(int)min64(divide_up(counts[AXIS_MAJOR], height), 1 << 30),
                                       (int)min64(divide_up(counts[AXIS_MINOR], width), 1 << 16)},
                             .skew = max64(skew, LEAST_SKEW)};
  shape.fill = (double)counts[AXIS_MAJOR] / (double)height / shape.tiles[AXIS_MAJOR];
  share_among_threads(&shape, hardware.threads,
                      tile_sizes_fit_cache(hardware, bytes) ? 1 : TASKS_PER_THREAD, counts);
  return shape;
}

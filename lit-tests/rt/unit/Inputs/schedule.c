// Chains over made-up addresses. Each point gets the moment at which the schedule runs it, and a
// replay in the order of the program then checks every dependence, byte by byte.
#include "rt/tiling/schedule.h"

#include "harness.h"
#include "rt/site/course.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LINKS = 128, MAX_VIEWS = 8, START = 1 << 20, MANY = -1, ARRAYS = 4, WORK = 10 };

static const struct stencil_access accesses[2][2] = {
    {{.size = 1, .flags = STENCIL_READ}, {.size = 1, .flags = STENCIL_WRITE}},
    {{.size = 2, .flags = STENCIL_READ}, {.size = 2, .flags = STENCIL_WRITE}}};

static struct {
  int rank, size, count;
  int64_t extents[3], pitches[3], origins[ARRAYS], bytes;
  struct link links[MAX_LINKS];
  int64_t counts[MAX_LINKS][3];
  struct view views[MAX_LINKS][MAX_VIEWS];
  struct course *courses[MAX_LINKS * MAX_VIEWS];
  int course_count;
} world;

static void start_world(int rank, const int64_t *extents, int size, int64_t padding) {
  while (world.course_count)
    free(world.courses[--world.course_count]);
  world.rank = rank;
  world.size = size;
  world.count = 0;
  int64_t pitch = size;
  for (int depth = rank - 1; depth >= 0; depth--) {
    world.extents[depth] = extents[depth];
    world.pitches[depth] = pitch;
    pitch = pitch * extents[depth] + padding;
  }
  for (int array = 0; array < ARRAYS; array++)
    world.origins[array] = START + array * pitch;
  world.bytes = ARRAYS * pitch;
}

static struct link *add_link(int band, const int64_t *counts) {
  struct link *link = &world.links[world.count];
  *link = (struct link){band,
                        memcpy(world.counts[world.count], counts, band * sizeof *counts),
                        world.views[world.count],
                        0,
                        WORK,
                        NULL,
                        false};
  for (int depth = 0; depth < band; depth++)
    link->work *= counts[depth];
  world.count++;
  return link;
}

static void find_hull(struct view *view) {
  view->low = view->base;
  view->high = view->base + view->access->size;
  for (int depth = 0; depth < view->box.depth; depth++) {
    int64_t a = view->strides[depth] * view->box.spans[depth].first;
    int64_t b = view->strides[depth] * view->box.spans[depth].last;
    view->low += min64(a, b);
    view->high += max64(a, b);
  }
  for (int i = 0; i < view->spread_count; i++) {
    view->low += min64(view->spreads[i].stride * (view->spreads[i].count - 1), 0);
    view->high += max64(view->spreads[i].stride * (view->spreads[i].count - 1), 0);
  }
}

// Loop `depth` runs along dimension `along[depth]`, from the element `corner`.
static struct view *add_view(struct link *link, int array, bool writes, const int64_t *corner,
                             const int *along) {
  CHECK(world.rank <= 3 && link->band <= 3);
  struct view *view = (struct view *)&link->views[link->view_count++];
  *view = (struct view){.access = &accesses[world.size - 1][writes],
                        .box.depth = link->band,
                        .base = world.origins[array]};
  for (int dimension = 0; dimension < world.rank; dimension++)
    view->base += corner[dimension] * world.pitches[dimension];
  for (int depth = 0; depth < link->band; depth++) {
    view->box.spans[depth] = (struct span){0, link->counts[depth] - 1, 1};
    view->strides[depth] = world.pitches[along[depth]];
  }
  find_hull(view);
  return view;
}

static const int in_order[] = {0, 1, 2};
static const int64_t odd_tile[] = {3, 11, 5};

static void add_sweep(int to, int from, int64_t radius) {
  int64_t counts[3] = {0}, centre[3] = {0};
  for (int depth = 0; depth < world.rank; depth++) {
    counts[depth] = world.extents[depth] - 2 * radius;
    centre[depth] = radius;
  }
  struct link *link = add_link(world.rank, counts);
  add_view(link, to, true, centre, in_order);
  for (int i = 0; i < 2 * world.rank; i++) {
    centre[i / 2] += i % 2 ? radius : -radius;
    add_view(link, from, false, centre, in_order);
    centre[i / 2] = radius;
  }
}

// Copies one face of an array over another.
static void add_edge(int array, int dimension, int64_t to, int64_t from) {
  int64_t counts[3] = {0}, corner[3] = {0};
  int along[3] = {0}, band = 0;
  for (int other = 0; other < world.rank; other++)
    if (other != dimension) {
      counts[band] = world.extents[other];
      along[band++] = other;
    }
  struct link *link = add_link(band, counts);
  corner[dimension] = to;
  add_view(link, array, true, corner, along);
  corner[dimension] = from;
  add_view(link, array, false, corner, along);
}

static void add_flat_copy(int to, int from) {
  int64_t count = world.extents[0] * world.pitches[0] / world.size - between(0, 3);
  struct link *link = add_link(1, &count);
  add_view(link, to, true, (int64_t[3]){0}, (int[3]){world.rank - 1});
  add_view(link, from, false, (int64_t[3]){0}, (int[3]){world.rank - 1});
}

// Makes a loop's subscript (counter + shift) modulo its count.
static void wrap(struct view *view, int depth, int64_t shift) {
  int64_t count = view->box.spans[depth].last + 1, turn = count - shift;
  struct course *course = malloc(sizeof *course + 2 * sizeof *course->segments);
  *course = (struct course){.depth = depth, .count = 2, .slope = 1, .step = 1};
  course->segments[0] = (struct segment){0, turn - 1, shift, 1};
  course->segments[1] = (struct segment){turn, count - 1, 0, 1};
  view->spreads[view->spread_count++] =
      (struct spread){.stride = view->strides[depth],
                      .count = count,
                      .course = world.courses[world.course_count++] = course};
  view->strides[depth] = 0;
}

// Any box of the grid, with its loops in any order and direction.
static void add_odd_link(void) {
  int band = (int)between(0, world.rank), along[] = {0, 1, 2};
  int64_t counts[3] = {0}, least = one_in(2) ? 1 : INT64_MAX;
  for (int depth = 0; depth < world.rank; depth++)
    least = min64(least, world.extents[depth]);
  for (int depth = 0; depth < band; depth++)
    counts[depth] = between(max64(least - 8, 1), max64(least, 2));
  struct link *link = add_link(band, counts);
  for (int64_t views = between(1, 4); views > 0; views--) {
    int other = (int)between(0, world.rank - 1), first = along[0];
    if (one_in(3)) {
      along[0] = along[other];
      along[other] = first;
    }
    int64_t corner[3] = {0};
    for (int depth = 0; depth < world.rank; depth++)
      corner[along[depth]] =
          between(0, world.extents[along[depth]] - (depth < band ? counts[depth] : 1));
    struct view *view = add_view(link, (int)between(0, ARRAYS - 1), one_in(2), corner, along);
    int depth = band ? (int)between(0, band - 1) : 0;
    if (band && one_in(4)) {
      view->base += view->strides[depth] * view->box.spans[depth].last;
      view->strides[depth] *= -1;
    } else if (band && one_in(4)) {
      view->box.spans[depth].first = between(0, view->box.spans[depth].last);
    } else if (band && counts[depth] > 1 && one_in(3)) {
      wrap(view, depth, between(1, counts[depth] - 1));
    } else if (one_in(4)) {
      view->spreads[view->spread_count++] = (struct spread){
          .stride = world.pitches[between(0, world.rank - 1)], .count = between(1, 3)};
    }
    find_hull(view);
  }
}

static void add_periodic_step(int to, int from) {
  for (int dimension = 0; dimension < world.rank; dimension++) {
    add_edge(from, dimension, 0, world.extents[dimension] - 2);
    add_edge(from, dimension, world.extents[dimension] - 1, 1);
  }
  add_sweep(to, from, 1);
}

static void add_random_links(void) {
  int from = 0, oddness = (int)between(2, 40);
  for (int64_t length = between(2, 24); world.count < length;) {
    int to = one_in(5) ? (from + 2) % ARRAYS : from ^ 1;
    if (one_in(oddness)) {
      add_odd_link();
    } else if (one_in(8)) {
      add_flat_copy(to, from);
    } else if (one_in(8)) {
      add_periodic_step(to, from);
    } else if (one_in(8)) {
      struct link *link = add_link(world.rank, world.extents);
      add_view(link, to, true, (int64_t[3]){0}, in_order);
      for (int depth = 0; depth < world.rank; depth++)
        wrap(add_view(link, from, false, (int64_t[3]){0}, in_order), depth,
             one_in(2) ? 1 : world.extents[depth] - 1);
    } else {
      add_sweep(to, from, between(0, 2));
    }
    from = to;
  }
}

// Phases are counted on from batch to batch, and from one.
struct moment {
  int phase, task, step;
};

static struct {
  struct moment now, *points[MAX_LINKS];
  int tiled;
} timeline;

static int64_t points_of(const struct link *link) {
  return link->work / WORK;
}

static void stamp(void *context, int index, const int64_t *first, const int64_t *end) {
  (void)context;
  const struct link *link = &world.links[index];
  struct box box = {.depth = link->band};
  for (int depth = 0; depth < link->band; depth++) {
    CHECK(0 <= first[depth] && first[depth] < end[depth] && end[depth] <= link->counts[depth]);
    box.spans[depth] = (struct span){first[depth], end[depth] - 1, 1};
  }
  int64_t counters[STENCIL_MAX_DEPTH];
  box_first_point(&box, counters);
  timeline.now.step++;
  do {
    int64_t point = 0;
    for (int depth = 0; depth < link->band; depth++)
      point = point * link->counts[depth] + counters[depth];
    CHECK(!timeline.points[index][point].phase);
    timeline.points[index][point] = timeline.now;
  } while (box_next_point(&box, ~0u, counters));
}

static void run_chain(struct hardware hardware) {
  struct chain chain;
  bool projected = chain_project(&chain, world.links, world.count);
  timeline.now = (struct moment){0};
  for (struct schedule schedule = {0}; schedule.end < world.count;) {
    int first = schedule.end;
    if (!projected) {
      schedule.end = world.count;
    } else if (schedule_make(&schedule, &chain, first, hardware)) {
      for (int phase = 0; phase < SCHEDULE_PHASES; phase++) {
        timeline.now.phase++;
        for (int task = 0; task < schedule_task_count(&schedule, phase); task++) {
          timeline.now.task = task;
          schedule_visit(&schedule, phase, task, stamp, NULL);
        }
      }
      timeline.tiled += schedule.end - first;
      schedule_free(&schedule);
      continue;
    }
    CHECK(schedule.end > first);
    for (int link = first; link < schedule.end; link++) {
      timeline.now.phase++;
      stamp(NULL, link, (int64_t[3]){0}, world.links[link].counts);
    }
  }
  chain_free(&chain);
}

// The latest of some moments; in MANY tasks if they are concurrent.
static void include(struct moment *latest, struct moment moment) {
  if (moment.phase > latest->phase)
    *latest = moment;
  else if (moment.phase == latest->phase)
    *latest = (struct moment){moment.phase, moment.task == latest->task ? moment.task : MANY,
                              (int)max64(moment.step, latest->step)};
}

struct byte {
  struct moment written, touched;
};

static void replay_address(struct byte *bytes, const struct view *view, const int64_t *counters,
                           int64_t address, int spread, struct moment now, bool records) {
  if (spread < view->spread_count) {
    const struct spread *next = &view->spreads[spread];
    for (int64_t value = 0; !next->course && value < next->count; value++)
      replay_address(bytes, view, counters, address + next->stride * value, spread + 1, now,
                     records);
    if (next->course)
      replay_address(bytes, view, counters,
                     address + next->stride * ((counters[next->course->depth] +
                                                next->course->segments[0].value) %
                                               next->count),
                     spread + 1, now, records);
    return;
  }
  bool writes = view_has(view, STENCIL_WRITE);
  for (struct byte *byte = bytes + address - START, *end = byte + world.size; byte < end; byte++) {
    struct moment before = writes ? byte->touched : byte->written;
    if (!records)
      CHECK(before.phase < now.phase ||
            (before.phase == now.phase && before.task == now.task && before.step < now.step));
    else
      include(&byte->touched, now);
    if (records && writes)
      include(&byte->written, now);
  }
}

static void replay_link(struct byte *bytes, int index, bool records) {
  const struct link *link = &world.links[index];
  for (const struct view *view = link->views; view < link->views + link->view_count; view++) {
    int64_t counters[STENCIL_MAX_DEPTH] = {0};
    box_first_point(&view->box, counters);
    do {
      int64_t point = 0, address = view->base;
      for (int depth = 0; depth < link->band; depth++) {
        point = point * link->counts[depth] + counters[depth];
        address += view->strides[depth] * counters[depth];
      }
      replay_address(bytes, view, counters, address, 0, timeline.points[index][point], records);
    } while (box_next_point(&view->box, ~0u, counters));
  }
}

static void check_chain(struct hardware hardware, int failing_allocation) {
  struct byte *bytes = calloc((size_t)(world.bytes + 3 * world.pitches[0]), sizeof *bytes);
  for (int i = 0; i < world.count; i++)
    timeline.points[i] = calloc((size_t)points_of(&world.links[i]), sizeof(struct moment));
  fail_allocation(failing_allocation);
  run_chain(hardware);
  fail_allocation(0);
  for (int i = 0; i < world.count; i++) {
    for (int64_t point = 0; point < points_of(&world.links[i]); point++)
      CHECK(timeline.points[i][point].phase);
    replay_link(bytes, i, false);
    replay_link(bytes, i, true);
    free(timeline.points[i]);
  }
  free(bytes);
}

TEST(every_point_runs_once_and_after_all_that_it_depends_on) {
  int links = timeline.tiled = 0;
  while (next_trial(250)) {
    int rank = one_in(25) ? 3 : one_in(4) ? 1 : 2;
    int64_t extents[] = {rank == 1 ? between(100, 3000) : between(36, rank == 2 ? 90 : 40),
                         between(36, rank == 2 ? 90 : 40), between(5, 36)};
    start_world(rank, extents, (int)between(1, 2), one_in(2) ? 0 : between(1, 9));
    add_random_links();
    struct hardware hardware = {(int)between(1, one_in(2) ? 3 : 16), between(2, 40), 0, 1 << 15, 0};
    hardware.level3_bytes = between(2, min64(world.bytes / 2, 1 << between(4, 14)));
    if (one_in(3))
      for (int i = 0; i < world.count; i++)
        world.links[i].tile = odd_tile;
    if (one_in(4)) // as steps in the caches
      hardware =
          (struct hardware){hardware.threads, between(2, world.bytes), 4 * world.bytes, 1, 2};
    check_chain(hardware, one_in(8) ? (int)between(1, 20) : 0);
    links += world.count;
  }
  assert_true(2 * timeline.tiled > links);
}

static void count_points(void *context, int link, const int64_t *first, const int64_t *end) {
  int64_t points = 1;
  for (int depth = 0; depth < world.links[link].band; depth++)
    points *= end[depth] - first[depth];
  *(int64_t *)context += points;
}

// As if each thread ran its own tasks and stole none, and all points took the same time.
static void check_scaling(const char *name, int steps, double least_parallelism,
                          double most_barriers) {
  enum { THREADS = 64 };
  struct hardware hardware = {THREADS, 1 << 20, 32 << 20, 1 << 15, 0};
  struct chain chain;
  assert_true(chain_project(&chain, world.links, world.count));
  int64_t total = 0, longest = 0, barriers = 0;
  for (struct schedule schedule = {0}; schedule.end < world.count;) {
    if (!schedule_make(&schedule, &chain, schedule.end, hardware)) {
      assert_int_equal(schedule.end, world.count); // one last step may be left over
      barriers++;
      break;
    }
    for (int phase = 0; phase < SCHEDULE_PHASES; phase++) {
      int64_t tasks = schedule_task_count(&schedule, phase), slowest = 0;
      for (int thread = 0; thread < THREADS; thread++) {
        int64_t points = 0;
        for (int64_t task = tasks * thread / THREADS; task < tasks * (thread + 1) / THREADS; task++)
          schedule_visit(&schedule, phase, (int)task, count_points, &points);
        total += points;
        slowest = max64(slowest, points);
      }
      longest += slowest;
      barriers += tasks > 0;
    }
    schedule_free(&schedule);
  }
  chain_free(&chain);
  printf("%s on %d threads: parallelism %.1f, %.2f barriers a step\n", name, THREADS,
         (double)total / (double)longest, (double)barriers / steps);
  assert_true((double)total >= least_parallelism * (double)longest);
  assert_true((double)barriers <= most_barriers * steps);
}

TEST(it_scales_to_64_threads) {
  enum { STEPS = 96, PERIODIC_STEPS = 24, CHANNELS = 4 };
  static const struct {
    const char *name;
    int rank;
    int64_t extents[3];
  } grids[] = {{"1-D, 2^27 points", 1, {1 << 27}},
               {"2-D, 4096^2", 2, {4096, 4096}},
               {"2-D, 16384^2", 2, {16384, 16384}},
               {"3-D, 256^3", 3, {256, 256, 256}},
               {"3-D, 1024^3", 3, {1024, 1024, 1024}}};
  for (int i = 0; i < LENGTH(grids); i++) {
    start_world(grids[i].rank, grids[i].extents, 2, 0);
    for (int depth = 0; depth < world.rank; depth++) // as for doubles
      world.pitches[depth] *= CHANNELS;
    for (int array = 0; array < ARRAYS; array++)
      world.origins[array] *= CHANNELS;
    for (int step = 0; step < STEPS; step++)
      add_sweep(!(step % 2), step % 2, 1);
    check_scaling(grids[i].name, STEPS, 48, 0.5);
    world.count = 0;
    for (int step = 0; world.rank == 2 && step < PERIODIC_STEPS; step++)
      add_periodic_step(!(step % 2), step % 2);
    if (world.count)
      check_scaling("  with periodic halos", PERIODIC_STEPS, 48, 0.5);
  }
}

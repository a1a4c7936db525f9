// Only the trapezoids are found beforehand, at a cost that does not grow with the grid. Each task
// finds its own tiles, so that this is shared among the threads too.
#include "rt/tiling/schedule.h"

#include "rt/base/heap.h"

enum {
  LOOK_AHEAD = 24, // links, to see what the grid is
  LIGHT = 16       // a link with less than this part of a sweep's work is an edge loop
};

// Links of about the grid's size are laid over each other, wherever in their arrays they lie.
static struct side side_of(const struct schedule *schedule, int link, int axis) {
  struct side side = schedule->chain->projections[link].sides[axis];
  if (4 * abs64(side.count - schedule->counts[axis]) < schedule->counts[axis]) {
    side.from = side.from > side.to;
    side.to = 1 - side.from;
  }
  return side;
}

static bool is_balanced(const struct schedule *schedule, int axis, const struct side *side,
                        const struct run *run, bool is_heavy) {
  int trapezoids = schedule->shape.trapezoids[axis];
  int whole = trapezoids - (axis == AXIS_MAJOR && schedule->shape.has_halves);
  double gap = 2.0 * (double)schedule->shape.skew / (double)schedule->counts[axis];
  double share = (double)(run->end - run->first - 1) / (double)side->count;
  if (run->label == LABEL_CLASH)
    return false;
  if (run->label < trapezoids)
    return !is_heavy || trapezoids == 1 || share <= 1.5 / whole + gap / 2;
  return share * (is_heavy ? 1 : __builtin_fabs(side->to - side->from)) <= gap;
}

// Returns whether the link fits.
static bool add_link(struct schedule *schedule, struct labeller *labellers, int link,
                     bool is_heavy) {
  struct side sides[AXES];
  int before[AXES];
  bool fits = true;
  for (int axis = 0; axis < AXES; axis++) {
    struct labeller *labeller = &labellers[axis];
    sides[axis] = side_of(schedule, link, axis);
    struct side placed = sides[axis];
    if (axis == AXIS_MAJOR && schedule->shape.has_halves) {
      double parts = schedule->shape.trapezoids[axis];
      placed.from = (placed.from * (parts - 1) + 0.5) / parts;
      placed.to = (placed.to * (parts - 1) + 0.5) / parts;
    }
    before[axis] = labeller->runs.count;
    if (schedule->shape.trapezoids[axis] == 1)
      placed.reach_count = sides[axis].reach_count = 0;
    labels_choose(labeller, &placed, (struct run){.end = sides[axis].count, .link = link});
    fits &= !is_heavy || sides[axis].count > 1 || schedule->shape.trapezoids[axis] == 1;
    for (int i = before[axis]; i < labeller->runs.count; i++)
      fits &= is_balanced(schedule, axis, &sides[axis], &labeller->runs.items[i], is_heavy);
  }
  for (int axis = 0; axis < AXES; axis++) {
    if (fits)
      labels_commit(&labellers[axis], &sides[axis], before[axis]);
    else
      labellers[axis].runs.count = before[axis];
  }
  return fits;
}

// Takes the grid from the first sweep. Returns that link, or none if tiles would not help it.
static int find_grid(struct schedule *schedule, struct hardware hardware) {
  const struct chain *chain = schedule->chain;
  int end = (int)min64(schedule->first + LOOK_AHEAD, chain->count), sweep = schedule->first;
  int64_t most = 0, tile[AXES] = {0};
  for (int i = schedule->first; i < end; i++)
    most = max64(most, chain->links[i].work);
  while (chain->links[sweep].work < most / LIGHT)
    sweep++;
  schedule->end = sweep + 1;

  const struct link *link = &chain->links[sweep];
  for (int axis = 0; axis < AXES; axis++) {
    const struct side *side = &chain->projections[sweep].sides[axis];
    schedule->counts[axis] = side->count;
    if (link->tile && side->loop != STENCIL_NONE && !chain->projections[sweep].fold)
      tile[axis] = link->tile[side->loop];
  }
  for (int i = sweep; i < end; i++)
    if (chain->links[i].work >= link->work / LIGHT &&
        chain->projections[i].sides[AXIS_MINOR].count == 1)
      schedule->counts[AXIS_MINOR] = 1;
  if (schedule->counts[AXIS_MAJOR] == 1 ||
      (!tile_sizes_suit_step(hardware, link->work) &&
       tile_sizes_fit_cache(hardware, chain_footprint(link, 1))))
    return STENCIL_NONE;
  schedule->shape =
      tile_sizes_choose(hardware, schedule->counts, chain_footprint(link, end - sweep), link->work,
                        chain->count - sweep, tile);
  return schedule->shape.skew ? sweep : STENCIL_NONE;
}

bool schedule_make(struct schedule *schedule, const struct chain *chain, int first,
                   struct hardware hardware) {
  *schedule = (struct schedule){.chain = chain, .first = first};
  int sweep = find_grid(schedule, hardware), sweeps = 0, end = first;
  if (sweep == STENCIL_NONE)
    return false;
  struct labeller labellers[AXES];
  for (int axis = 0; axis < AXES; axis++)
    labels_start(&labellers[axis], chain, schedule->shape.trapezoids[axis], LABELS_IN_PARALLEL);
  for (; end < chain->count; end++) {
    bool is_heavy = chain->links[end].work >= chain->links[sweep].work / LIGHT;
    if (!add_link(schedule, labellers, end, is_heavy))
      break;
    sweeps += is_heavy;
  }
  for (int axis = 0; axis < AXES; axis++)
    schedule->parts[axis] = labels_finish(&labellers[axis]);
  if (sweeps < 2 || !schedule->parts[AXIS_MAJOR].items || !schedule->parts[AXIS_MINOR].items) {
    schedule_free(schedule);
    schedule->end = (int)max64(first + 1, min64(end, schedule->end));
    return false;
  }
  schedule->end = end;
  return true;
}

void schedule_free(struct schedule *schedule) {
  for (int axis = 0; axis < AXES; axis++)
    heap_free(schedule->parts[axis].items);
}

int schedule_task_count(const struct schedule *schedule, int phase) {
  const int *trapezoids = schedule->shape.trapezoids;
  if (trapezoids[AXIS_MINOR] == 1)
    return phase < 2 ? trapezoids[AXIS_MAJOR] : 0;
  return trapezoids[AXIS_MAJOR] * trapezoids[AXIS_MINOR] * (phase == 1 ? 2 : 1);
}

static int find_label(struct runs runs, int32_t label) {
  return (int)BISECT(i, runs.count, runs.items[i].label >= label);
}

static struct runs runs_with_label(struct runs runs, int32_t label) {
  int first = find_label(runs, label);
  return (struct runs){.items = runs.items + first, .count = find_label(runs, label + 1) - first};
}

// No items for want of memory.
static struct runs cut_into_tiles(const struct schedule *schedule, int axis, struct runs part) {
  struct labeller labeller;
  labels_start(&labeller, schedule->chain, schedule->shape.tiles[axis], LABELS_IN_SEQUENCE);
  for (int i = 0; i < part.count;) {
    int link = part.items[i].link, before = labeller.runs.count;
    struct side side = side_of(schedule, link, axis);
    if (axis == AXIS_MAJOR) {
      side.from *= schedule->shape.fill;
      side.to *= schedule->shape.fill;
    }
    for (; i < part.count && part.items[i].link == link; i++)
      labels_choose(&labeller, &side, part.items[i]);
    labels_commit(&labeller, &side, before);
  }
  return labels_finish(&labeller);
}

struct visit {
  const struct chain *chain;
  int end;
  schedule_visitor *visitor;
  void *context;
};

static void visit_box(const struct visit *visit, const struct run *major, const struct run *minor) {
  const struct link *link = &visit->chain->links[major->link];
  const struct projection *projection = &visit->chain->projections[major->link];
  int64_t first[STENCIL_MAX_DEPTH], end[STENCIL_MAX_DEPTH], fold = projection->fold;
  if (fold) {
    int64_t rows = minor->end - minor->first == fold ? major->end - major->first : 1;
    for (int64_t row = major->first; row < major->end; row += rows) {
      first[0] = row * fold + minor->first;
      end[0] = min64((row + rows - 1) * fold + minor->end, link->counts[0]);
      if (first[0] < end[0])
        visit->visitor(visit->context, major->link, first, end);
    }
    return;
  }
  for (int depth = 0; depth < link->band; depth++) {
    first[depth] = 0;
    end[depth] = link->counts[depth];
  }
  const struct run *runs[AXES] = {major, minor};
  for (int axis = 0; axis < AXES; axis++) {
    int depth = projection->sides[axis].loop;
    if (depth != STENCIL_NONE && (first[depth] = max64(first[depth], runs[axis]->first)) >=
                                     (end[depth] = min64(end[depth], runs[axis]->end)))
      return;
  }
  visit->visitor(visit->context, major->link, first, end);
}

static void visit_tile(const struct visit *visit, struct runs majors, struct runs minors) {
  const struct run *start = minors.items, *stop = minors.items + minors.count;
  for (const struct run *major = majors.items;
       major < majors.items + majors.count && major->link < visit->end; major++) {
    while (start < stop && start->link < major->link)
      start++;
    for (const struct run *minor = start; minor < stop && minor->link == major->link; minor++)
      visit_box(visit, major, minor);
  }
}

void schedule_visit(const struct schedule *schedule, int phase, int task, schedule_visitor *visitor,
                    void *context) {
  const int *trapezoids = schedule->shape.trapezoids;
  bool is_gap[AXES] = {phase > 0, phase > 1};
  if (phase == 1 && trapezoids[AXIS_MINOR] > 1) {
    is_gap[AXIS_MINOR] = task % 2;
    is_gap[AXIS_MAJOR] = !is_gap[AXIS_MINOR];
    task /= 2;
  }
  int places[AXES] = {task / trapezoids[AXIS_MINOR], task % trapezoids[AXIS_MINOR]};
  struct runs runs[AXES], tiles[AXES] = {0};
  for (int axis = 0; axis < AXES; axis++)
    runs[axis] =
        runs_with_label(schedule->parts[axis], places[axis] + is_gap[axis] * trapezoids[axis]);
  for (int axis = 0; axis < AXES && runs[AXIS_MAJOR].count && runs[AXIS_MINOR].count; axis++) {
    if (!is_gap[axis] && schedule->shape.tiles[axis] > trapezoids[axis])
      tiles[axis] = cut_into_tiles(schedule, axis, runs[axis]);
    if (tiles[axis].items)
      runs[axis] = tiles[axis];
  }

  struct visit visit = {schedule->chain, schedule->end, visitor, context};
  for (int column = 0; column < runs[AXIS_MINOR].count;) {
    struct runs minors = runs_with_label(runs[AXIS_MINOR], runs[AXIS_MINOR].items[column].label);
    for (int row = 0; row < runs[AXIS_MAJOR].count;) {
      struct runs majors = runs_with_label(runs[AXIS_MAJOR], runs[AXIS_MAJOR].items[row].label);
      visit_tile(&visit, majors, minors);
      row += majors.count;
    }
    column += minors.count;
  }
  for (int axis = 0; axis < AXES; axis++)
    heap_free(tiles[axis].items);
}

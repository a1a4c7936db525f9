#include "rt/tiling/labels.h"

#include "rt/base/heap.h"

#include <string.h>

enum { WRITTEN, TOUCHED, MAPS };

// A label for every integer: none before the first step, and after the last.
struct steps {
  struct step {
    int64_t from;
    int32_t label;
  } *items;
  int count, capacity;
};

// Makes room for two more items in a list that starts with its pointer, count and capacity.
#define RESERVE(labeller, list)                                                                    \
  ((list)->count + 2 <= (list)->capacity ||                                                        \
   grow(labeller, (void **)&(list)->items, &(list)->capacity, sizeof *(list)->items))

static bool grow(struct labeller *labeller, void **items, int *capacity, size_t size) {
  void *larger = heap_realloc(*items, size * (size_t)(2 * *capacity + 16));
  if (!larger)
    return !(labeller->failed = true);
  *items = larger;
  *capacity = 2 * *capacity + 16;
  return true;
}

// A label that is, or comes after, both.
static int32_t join(const struct labeller *labeller, int32_t a, int32_t b) {
  int32_t early = a < b ? a : b, late = a < b ? b : a, parts = labeller->parts;
  if (labeller->order == LABELS_IN_SEQUENCE || early == late || early == LABEL_NONE)
    return late;
  if (late < parts) // between neighbours, or else around the border
    return parts + (late == early + 1 ? early : parts - 1);
  return early < parts ? late : LABEL_CLASH;
}

// How many steps start at or before a place.
static int count_up_to(const struct steps *steps, int64_t place) {
  return (int)BISECT(i, steps->count, steps->items[i].from > place);
}

static int32_t label_before(const struct steps *steps, int index) {
  return index ? steps->items[index - 1].label : LABEL_NONE;
}

// Joins a label into those from `first` up to `end`, a few steps at a time. Most calls only move
// one.
static void paint(struct labeller *labeller, struct steps *steps, int64_t first, int64_t end,
                  int32_t label) {
  enum { AT_ONCE = 8 };
  while (first < end && RESERVE(labeller, steps)) {
    struct step fresh[AT_ONCE + 1];
    int start = count_up_to(steps, first - 1), next = start, count = 0;
    int32_t old = label_before(steps, start), last = old;
    for (int visited = 0;; visited++) {
      if (next < steps->count && steps->items[next].from == first)
        old = steps->items[next++].label;
      bool stops = first == end || visited == AT_ONCE;
      int32_t joined = stops ? old : join(labeller, old, label);
      if (joined != last)
        fresh[count++] = (struct step){first, last = joined};
      if (stops)
        break;
      first = next < steps->count ? min64(steps->items[next].from, end) : end;
    }
    if (start + count != next)
      memmove(steps->items + start + count, steps->items + next,
              (size_t)(steps->count - next) * sizeof *steps->items);
    steps->count += start + count - next;
    while (count--)
      steps->items[start + count] = fresh[count];
  }
}

struct range labels_hull(const struct reach *reach, struct run indices) {
  int64_t first = max64(indices.first, reach->first) - reach->first;
  int64_t last = min64(indices.end, reach->end) - 1 - reach->first;
  if (first > last)
    return (struct range){0};
  return (struct range){reach->base + min64(reach->stride * first, reach->stride * last),
                        reach->base + max64(reach->stride * first, reach->stride * last) +
                            reach->width};
}

// For b > 0.
static int64_t divide_down(int64_t a, int64_t b) {
  return a / b - (a % b < 0);
}

// Hands the labels of the coordinates that a reach touches on to the indices that touch them.
static void gather(struct labeller *labeller, const struct reach *reach, struct run indices) {
  const struct steps *map =
      &labeller->maps[MAPS * reach->array + (reach->writes ? TOUCHED : WRITTEN)];
  struct range hull = labels_hull(reach, indices);
  int64_t stride = abs64(reach->stride);
  for (int i = (int)max64(count_up_to(map, hull.low) - 1, 0);
       hull.low < hull.high && i < map->count && map->items[i].from < hull.high; i++) {
    if (map->items[i].label == LABEL_NONE)
      continue;
    // An index meets this step if it has moved by more than `least` and less than `most`.
    int64_t least = map->items[i].from - reach->width - reach->base;
    int64_t most = map->items[i + 1].from - reach->base;
    int64_t first = reach->first, end = reach->end;
    if (stride) {
      first =
          max64(first, reach->first + divide_down(reach->stride > 0 ? least : -most, stride) + 1);
      end = min64(end, reach->first - divide_down(reach->stride > 0 ? -most : least, stride));
    }
    paint(labeller, labeller->line, max64(first, indices.first), min64(end, indices.end),
          map->items[i].label);
  }
}

static void seed(struct labeller *labeller, const struct side *side, int64_t first, int64_t end) {
  double slope = (side->to - side->from) * labeller->parts / (double)side->count;
  double origin = side->from * labeller->parts + slope / 2;
  while (first < end) {
    int32_t label =
        (int32_t)min64(max64((int64_t)(origin + slope * (double)first), 0), labeller->parts - 1);
    int64_t stop = end;
    if (slope > 0 ? label < labeller->parts - 1 : slope < 0 && label > 0)
      stop = min64(end, max64(first + 1, (int64_t)((label + (slope > 0) - origin) / slope) + 1));
    paint(labeller, labeller->line, first, stop, label);
    first = stop;
  }
}

void labels_start(struct labeller *labeller, const struct chain *chain, int parts,
                  enum label_order order) {
  *labeller = (struct labeller){.chain = chain, .parts = parts, .order = order};
  labeller->maps = heap_calloc(MAPS * (size_t)chain->array_count + 1, sizeof *labeller->maps);
  labeller->failed = !labeller->maps;
  if (labeller->maps)
    labeller->line = labeller->maps + MAPS * chain->array_count;
}

void labels_choose(struct labeller *labeller, const struct side *side, struct run indices) {
  struct steps *line = labeller->line;
  if (labeller->failed)
    return;
  line->count = 0;
  for (int i = 0; i < side->reach_count; i++)
    gather(labeller, &labeller->chain->reaches[side->first_reach + i], indices);
  for (int64_t at = indices.first; at < indices.end && !labeller->failed;) {
    int next = count_up_to(line, at);
    int64_t end = next < line->count ? line->items[next].from : indices.end;
    if (label_before(line, next) == LABEL_NONE)
      seed(labeller, side, at, end);
    at = end;
  }
  for (int i = 0; i + 1 < line->count && RESERVE(labeller, &labeller->runs); i++)
    labeller->runs.items[labeller->runs.count++] = (struct run){
        line->items[i].from, line->items[i + 1].from, indices.link, line->items[i].label};
}

void labels_commit(struct labeller *labeller, const struct side *side, int first) {
  for (int i = 0; i < side->reach_count && !labeller->failed; i++) {
    const struct reach *reach = &labeller->chain->reaches[side->first_reach + i];
    for (int k = first; k < labeller->runs.count; k++) {
      struct run run = labeller->runs.items[k];
      struct range hull = labels_hull(reach, run);
      for (int map = reach->writes ? WRITTEN : TOUCHED; map < MAPS; map++)
        paint(labeller, &labeller->maps[MAPS * reach->array + map], hull.low, hull.high, run.label);
    }
  }
}

struct runs labels_finish(struct labeller *labeller) {
  for (struct steps *map = labeller->maps; map && map <= labeller->line; map++)
    heap_free(map->items);
  heap_free(labeller->maps);

  const struct runs *runs = &labeller->runs;
  int32_t least = INT32_MAX, most = 0;
  for (int i = 0; i < runs->count; i++) {
    least = (int32_t)min64(least, runs->items[i].label);
    most = (int32_t)max64(most, runs->items[i].label);
  }
  least = (int32_t)min64(least, most);
  int *starts = labeller->failed ? NULL : heap_calloc((size_t)(most - least) + 2, sizeof *starts);
  struct runs sorted = {
      .items = starts ? heap_realloc(NULL, ((size_t)runs->count + 1) * sizeof *runs->items) : NULL};
  if (sorted.items) {
    sorted.count = sorted.capacity = runs->count;
    for (int i = 0; i < runs->count; i++)
      starts[runs->items[i].label - least + 1]++;
    for (int i = 0; i <= most - least; i++)
      starts[i + 1] += starts[i];
    for (int i = 0; i < runs->count; i++)
      sorted.items[starts[runs->items[i].label - least]++] = runs->items[i];
  }
  heap_free(starts);
  heap_free(runs->items);
  return sorted;
}

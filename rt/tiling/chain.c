// An array's major coordinate is the address itself, and its minor one the address modulo the
// pitch of its rows or planes.
#include "rt/tiling/chain.h"

#include "rt/site/course.h"

#include <stdlib.h>
#include <string.h>

enum {
  SHORTEST_CUT = 32,   // a shorter loop runs over fields, or is not worth cutting
  SHORTEST_SIDE = 12,  // but for a grid that is small all round
  MOST_COMPONENTS = 32 // of an access that reaches into separate parts of its array
};

struct grid {
  int64_t low, high;
  bool written;
  // From the view that shows its shape best: the strides of its two slowest loops, or zeros.
  int64_t pitches[AXES], points;
};

int chain_array_of(const struct chain *chain, const struct view *view) {
  return (int)BISECT(i, chain->array_count - 1, chain->arrays[i].high > view->low);
}

struct range chain_hull(const struct chain *chain, int array) {
  return (struct range){chain->arrays[array].low, chain->arrays[array].high};
}

static struct grid *grid_of(const struct chain *chain, const struct view *view) {
  return &chain->arrays[chain_array_of(chain, view)];
}

static bool is_short(const struct link *link, int64_t count) {
  bool is_side = link->band > 1 && count >= SHORTEST_SIDE;
  for (int depth = 0; depth < link->band; depth++)
    is_side &= link->counts[depth] <= 4 * count;
  return count < SHORTEST_CUT && !is_side;
}

// How far the address moves in most steps of a long loop of the band; zero for any other loop.
static int64_t usual_stride(const struct link *link, const struct view *view, int depth) {
  if (depth >= view->box.depth || is_short(link, link->counts[depth]))
    return 0;
  int64_t stride = view->strides[depth];
  for (const struct spread *spread = view->spreads; spread < view->spreads + view->spread_count;
       spread++)
    if (spread->course && spread->course->depth == depth)
      stride += spread->stride * spread->course->slope;
  return stride;
}

static int rank_of(const struct grid *grid) {
  return (grid->pitches[AXIS_MAJOR] != 0) + (grid->pitches[AXIS_MINOR] != 0);
}

static void learn_shape(struct grid *grid, const struct link *link, const struct view *view) {
  struct grid seen = *grid;
  seen.pitches[AXIS_MAJOR] = seen.pitches[AXIS_MINOR] = 0;
  seen.points = box_size(&view->box, (1u << link->band) - 1);
  for (int depth = 0; depth < link->band; depth++) {
    int64_t stride = abs64(usual_stride(link, view, depth));
    seen.pitches[AXIS_MINOR] =
        max64(seen.pitches[AXIS_MINOR], min64(stride, seen.pitches[AXIS_MAJOR]));
    seen.pitches[AXIS_MAJOR] = max64(seen.pitches[AXIS_MAJOR], stride);
  }
  if (rank_of(&seen) != rank_of(grid) ? rank_of(&seen) > rank_of(grid) : seen.points > grid->points)
    *grid = seen;
  grid->written |= view_has(view, STENCIL_WRITE);
}

#define EACH_NEW_LINK(each, chain)                                                                 \
  for (const struct link *(each) = (chain)->links; (each) < (chain)->links + (chain)->count;       \
       (each)++)                                                                                   \
    if ((chain)->projections[(each) - (chain)->links].like == (each) - (chain)->links)

PART(courses) static bool spreads_are_alike(const struct view *a, const struct view *b) {
  bool same = a->spread_count == b->spread_count;
  for (int i = 0; same && i < a->spread_count; i++) {
    const struct course *first = a->spreads[i].course, *second = b->spreads[i].course;
    same = !memcmp(&a->spreads[i], &b->spreads[i], offsetof(struct spread, course)) &&
           (first == second ||
            (first && second && first->depth == second->depth && first->count == second->count &&
             !memcmp(first->segments, second->segments,
                     (size_t)first->count * sizeof *first->segments)));
  }
  return same;
}

static bool views_are_alike(const struct view *a, const struct view *b) {
  bool same = a->access == b->access && a->empty == b->empty;
  if (!same || !view_is_kernels(a))
    return same;
  return a->low == b->low && a->high == b->high && a->base == b->base &&
         !memcmp(a->strides, b->strides, sizeof a->strides) &&
         !memcmp(a->box.spans, b->box.spans, (size_t)a->box.depth * sizeof *a->box.spans) &&
         (!(a->spread_count | b->spread_count) || spreads_are_alike(a, b));
}

// Twins share their views.
static bool are_alike(const struct link *a, const struct link *b) {
  bool same = a->band == b->band && a->view_count == b->view_count;
  for (int depth = 0; same && depth < a->band; depth++)
    same = a->counts[depth] == b->counts[depth];
  for (int i = 0; same && a->views != b->views && i < a->view_count; i++)
    same = views_are_alike(&a->views[i], &b->views[i]);
  return same;
}

static void find_likes(struct chain *chain) {
  enum { FARTHEST = 48 };
  for (int i = 0; i < chain->count; i++) {
    int *like = &chain->projections[i].like;
    *like = i;
    for (int earlier = i - 1; *like == i && earlier >= 0 && earlier >= i - FARTHEST; earlier--)
      if (are_alike(&chain->links[i], &chain->links[earlier]))
        *like = chain->projections[earlier].like;
  }
}

bool chain_repeats(const struct chain *chain, int first, int later, int length) {
  bool repeats = later < chain->count;
  for (int i = 0; repeats && i < length && later + i < chain->count; i++)
    repeats = chain->projections[first + i].like == chain->projections[later + i].like;
  return repeats;
}

static bool find_arrays(struct chain *chain) {
  // In half bytes, so that arrays that merely follow each other stay apart.
  struct ranges hulls = {0};
  bool found = true;
  EACH_NEW_LINK (link, chain)
    EACH_VIEW (view, link)
      found = found && ranges_add(&hulls, 2 * view->low, 2 * view->high - 1);
  found = found && (chain->arrays = calloc((size_t)hulls.count + 1, sizeof *chain->arrays));
  for (int i = 0; found && i < hulls.count; i++)
    chain->arrays[chain->array_count++] =
        (struct grid){.low = hulls.items[i].low / 2, .high = (hulls.items[i].high + 1) / 2};
  ranges_free(&hulls);
  if (!found)
    return false;
  EACH_NEW_LINK (link, chain)
    EACH_VIEW (view, link)
      learn_shape(grid_of(chain, view), link, view);
  return true;
}

// The view that says most about where a link lies: one that moves, through the best-known array.
static const struct view *leading_view(const struct chain *chain, const struct link *link) {
  const struct view *best = NULL;
  int64_t best_score = -1;
  EACH_VIEW (view, link) {
    int moving = 0;
    for (int depth = 0; depth < link->band; depth++)
      moving += usual_stride(link, view, depth) != 0;
    int64_t score = 8 * moving + 2 * rank_of(grid_of(chain, view)) + view_has(view, STENCIL_WRITE);
    if (score > best_score) {
      best = view;
      best_score = score;
    }
  }
  return best;
}

static void place_side(struct side *side, int64_t start, int64_t length, int64_t stride,
                       int64_t extent) {
  double from = (double)start / (double)extent, to = (double)(start + length) / (double)extent;
  side->from = stride < 0 ? to : from;
  side->to = stride < 0 ? from : to;
}

// A few points in any places: sources, or receivers.
static bool is_scattered(const struct link *link) {
  enum { MOST_WORK = 1 << 14, FEW_SEGMENTS = 4 };
  if (link->band != 1 || link->work > MOST_WORK)
    return false;
  EACH_VIEW (view, link)
    for (int i = 0; i < view->spread_count; i++)
      if (view->spreads[i].course && view->spreads[i].course->count > FEW_SEGMENTS)
        return true;
  return link->counts[0] < SHORTEST_CUT;
}

static void choose_loops(const struct chain *chain, const struct link *link,
                         struct projection *projection) {
  struct side *major = &projection->sides[AXIS_MAJOR], *minor = &projection->sides[AXIS_MINOR];
  *major = *minor = (struct side){.loop = STENCIL_NONE, .count = 1};
  const struct view *view = leading_view(chain, link);
  if (!view)
    return;
  const struct grid *grid = grid_of(chain, view);
  int64_t pitch = grid->pitches[AXIS_MAJOR], strides[AXES] = {0};
  for (int depth = 0; depth < link->band; depth++) {
    int64_t stride = usual_stride(link, view, depth);
    int axis = abs64(stride) > pitch / 2 || rank_of(grid) < 2 ? AXIS_MAJOR : AXIS_MINOR;
    bool is_flat = link->band == 1 && abs64(stride) * link->counts[0] > 2 * pitch;
    if (abs64(stride) > abs64(strides[axis]) &&
        (axis == AXIS_MAJOR || is_flat || abs64(stride) >= grid->pitches[AXIS_MINOR])) {
      strides[axis] = stride;
      projection->sides[axis] = (struct side){.loop = depth, .count = link->counts[depth]};
    }
  }
  if (link->band == 1 && strides[AXIS_MINOR] &&
      abs64(strides[AXIS_MINOR]) * minor->count > 2 * pitch) {
    projection->fold = minor->count = pitch / abs64(strides[AXIS_MINOR]);
    *major = (struct side){.loop = 0, .count = divide_up(link->counts[0], projection->fold)};
    strides[AXIS_MAJOR] = strides[AXIS_MINOR] * projection->fold;
  }
  int64_t start = view->low - grid->low;
  place_side(major, start, abs64(strides[AXIS_MAJOR]) * major->count, strides[AXIS_MAJOR],
             grid->high - grid->low);
  if (rank_of(grid) == 2)
    place_side(minor, start % pitch, abs64(strides[AXIS_MINOR]) * minor->count, strides[AXIS_MINOR],
               pitch);
  if (!projection->fold && is_scattered(link))
    for (struct side *side = major; side <= minor; side++)
      *side =
          (struct side){.loop = 0, .count = link->counts[0], .from = side->from, .to = side->from};
}

// A view on its way to becoming the reaches of one side.
struct builder {
  struct chain *chain;
  struct side *side;
  int64_t modulus; // or zero
  int64_t apart;   // a short loop that strides further than this gets a reach for each iteration
  const struct spread *bent; // whose course runs along the side's loop, or null
  int rest_count;
  struct spread rest[STENCIL_MAX_DEPTH + STENCIL_MAX_TERMS + 1];
  bool is_short, failed;
};

// The points of a stencil make one wide reach.
static void add_reach(struct builder *builder, struct reach reach) {
  struct chain *chain = builder->chain;
  for (struct reach *old = chain->reaches + chain->reach_count,
                    *oldest = old - min64(builder->side->reach_count, 4 * MOST_COMPONENTS);
       old-- > oldest;) {
    int64_t low = min64(old->base, reach.base);
    int64_t width = max64(old->base + old->width, reach.base + reach.width) - low;
    if (old->array == reach.array && old->writes == reach.writes && old->first == reach.first &&
        old->end == reach.end && old->stride == reach.stride &&
        width <= old->width + reach.width + 4 * abs64(reach.stride)) {
      old->base = low;
      old->width = width;
      return;
    }
  }
  if (chain->reach_count == chain->reach_capacity) {
    struct reach *larger = realloc(chain->reaches, 2 * sizeof reach * (size_t)chain->reach_count);
    if (!larger) {
      builder->failed = true;
      return;
    }
    chain->reaches = larger;
    chain->reach_capacity *= 2;
  }
  chain->reaches[chain->reach_count++] = reach;
  builder->side->reach_count++;
}

// The equivalent that is nearest to zero.
static int64_t residue(int64_t stride, int64_t modulus) {
  if (!modulus)
    return stride;
  stride %= modulus;
  return 2 * abs64(stride) <= modulus ? stride : stride < 0 ? stride + modulus : stride - modulus;
}

// A reach that passes the end of a row is repeated at its start.
static void add_wrapped(struct builder *builder, struct reach reach) {
  int64_t modulus = builder->modulus;
  // The points of a short loop do not reach over what lies between them.
  while (builder->is_short && reach.end - reach.first > 1) {
    struct reach point = reach;
    point.end = ++reach.first;
    reach.base += reach.stride;
    add_wrapped(builder, point);
  }
  reach.stride = residue(reach.stride, modulus);
  int64_t travel = reach.stride * (reach.end - 1 - reach.first);
  int64_t extent = abs64(travel) + reach.width;
  if (modulus && (reach.width >= modulus || extent > 2 * modulus)) {
    reach.base = reach.stride = 0;
    reach.width = modulus;
  } else if (modulus) {
    int64_t low = ((reach.base + min64(travel, 0)) % modulus + modulus) % modulus;
    reach.base = low - min64(travel, 0);
    for (; low + extent > modulus; low -= modulus, reach.base -= modulus)
      add_reach(builder, reach);
  }
  add_reach(builder, reach);
}

PART(courses) static void add_segments(struct builder *builder, struct reach reach) {
  const struct spread *bent = builder->bent;
  for (int i = 0; i < bent->course->count; i++) {
    const struct segment *segment = &bent->course->segments[i];
    int64_t first = max64(reach.first, segment->first), end = min64(reach.end, segment->last + 1);
    // Two values make a line only by chance, so they do not reach over what lies between them.
    for (int64_t length = end - first == 2 ? 1 : end - first; first < end; first += length) {
      int64_t value = segment->value + segment->slope * (first - segment->first);
      struct reach part = reach;
      part.first = first;
      part.end = first + length;
      part.base += reach.stride * (first - reach.first) + bent->stride * (value - bent->low);
      part.stride += bent->stride * segment->slope;
      add_wrapped(builder, part);
    }
  }
}

// Takes in the other loops and the computed subscripts, from the one at `index` on.
static void add_rest(struct builder *builder, struct reach reach, int index, int components) {
  if (index == builder->rest_count) {
    if (builder->bent)
      add_segments(builder, reach);
    else
      add_wrapped(builder, reach);
    return;
  }
  struct spread rest = builder->rest[index];
  int64_t stride = residue(rest.stride, builder->modulus);
  if (abs64(stride) > builder->apart && rest.count <= MOST_COMPONENTS / components) {
    for (int i = 0; i < rest.count; i++, reach.base += stride)
      add_rest(builder, reach, index + 1, components * (int)rest.count);
    return;
  }
  reach.base += min64(stride * (rest.count - 1), 0);
  reach.width += abs64(stride) * (rest.count - 1);
  add_rest(builder, reach, index + 1, components);
}

static void push_rest(struct builder *builder, int64_t stride, int64_t count) {
  builder->rest[builder->rest_count++] = (struct spread){.stride = stride, .count = count};
}

PART(courses)
static const struct spread *widest_course(const struct builder *builder, const struct view *view) {
  const struct spread *widest = NULL;
  int64_t most = -1;
  for (const struct spread *spread = view->spreads; spread < view->spreads + view->spread_count;
       spread++) {
    int64_t width = abs64(residue(spread->stride, builder->modulus)) * spread->count;
    if (spread->course && spread->course->depth == builder->side->loop && width > most) {
      widest = spread;
      most = width;
    }
  }
  return widest;
}

static bool add_view(struct chain *chain, struct projection *projection, int axis,
                     const struct view *view) {
  const struct grid *grid = grid_of(chain, view);
  int64_t pitch = grid->pitches[AXIS_MAJOR], fold = projection->fold;
  struct builder builder = {.chain = chain,
                            .side = &projection->sides[axis],
                            .modulus = axis == AXIS_MINOR && rank_of(grid) == 2 ? pitch : 0,
                            .apart = axis == AXIS_MAJOR ? 2 * pitch : INT64_MAX,
                            .is_short = is_short(&chain->links[projection - chain->projections],
                                                 projection->sides[axis].count)};
  struct reach reach = {.array = (int)(grid - chain->arrays),
                        .writes = view_has(view, STENCIL_WRITE),
                        .end = builder.side->count,
                        .base = view->base,
                        .width = view->access->size};
  for (int depth = 0; depth < view->box.depth; depth++) {
    struct span span = view->box.spans[depth];
    int64_t stride = view->strides[depth];
    if (fold && depth == 0) {
      struct span rows = {span.first / fold, span.last / fold, 1};
      bool is_major = axis == AXIS_MAJOR;
      reach.base += is_major ? 0 : stride * fold * rows.first;
      push_rest(&builder, is_major ? stride : stride * fold,
                is_major ? fold : rows.last - rows.first + 1);
      span = is_major ? rows : (struct span){0, fold - 1, 1};
      stride *= is_major ? fold : 1;
    }
    reach.base += stride * span.first;
    if (depth != builder.side->loop) {
      push_rest(&builder, stride, span.last - span.first + 1);
      continue;
    }
    reach.first = span.first;
    reach.end = span.last + 1;
    reach.stride = stride;
  }
  builder.bent = fold ? NULL : widest_course(&builder, view);
  for (const struct spread *spread = view->spreads; spread < view->spreads + view->spread_count;
       spread++) {
    const struct course *course = spread->course;
    if (spread == builder.bent)
      continue;
    if (course && course->step > 1) {
      int64_t skip = (course->segments[0].value - spread->low) % course->step;
      reach.base += spread->stride * skip;
      push_rest(&builder, spread->stride * course->step,
                (spread->count - 1 - skip) / course->step + 1);
    } else {
      push_rest(&builder, spread->stride, spread->count);
    }
  }
  add_rest(&builder, reach, 0, 1);
  return !builder.failed;
}

bool chain_project(struct chain *chain, const struct link *links, int count) {
  *chain = (struct chain){.links = links, .count = count, .reach_capacity = 8 * count};
  chain->projections = calloc((size_t)count, sizeof *chain->projections);
  chain->reaches = malloc((size_t)chain->reach_capacity * sizeof *chain->reaches);
  if (!chain->projections || !chain->reaches)
    return false;
  find_likes(chain);
  if (!find_arrays(chain))
    return false;
  for (int i = 0; i < count; i++) {
    struct projection *projection = &chain->projections[i];
    if (projection->like != i) {
      *projection = chain->projections[projection->like];
      continue;
    }
    choose_loops(chain, &links[i], projection);
    for (int axis = 0; axis < AXES; axis++) {
      projection->sides[axis].first_reach = chain->reach_count;
      EACH_VIEW (view, &links[i])
        if (grid_of(chain, view)->written && !add_view(chain, projection, axis, view))
          return false;
    }
  }
  return true;
}

void chain_free(struct chain *chain) {
  free(chain->projections);
  free(chain->reaches);
  free(chain->arrays);
}

int64_t chain_footprint(const struct link *links, int count) {
  struct ranges hulls = {0};
  for (int i = 0; i < count; i++)
    EACH_VIEW (view, &links[i])
      ranges_add(&hulls, view->low, view->low + view_cached_bytes(view));
  int64_t bytes = 0;
  for (int i = 0; i < hulls.count; i++)
    bytes += hulls.items[i].high - hulls.items[i].low;
  ranges_free(&hulls);
  return bytes;
}

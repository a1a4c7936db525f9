#include "passes/tiles.h"

#include "passes/sample.h"

enum {
  AXES = 3,
  LARGEST_GROUP = 256,
  LARGEST_SIDE = 4096,
  MOST_POINTS = 1 << 14,
  FARTHEST_OFFSET = 16,
  LOCAL_BYTES = 32 << 10
};

bool tiles_holds_type(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  unsigned bits = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
  return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ||
         bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

int64_t tiles_extent(const struct nest *nest, const struct tile *tile, int depth) {
  if (is_zero(tile->first->pattern.strides[depth]))
    return 1;
  return nest->gpu_tile[depth] + tile->high[depth] - tile->low[depth];
}

static int64_t count_points(const struct nest *nest) {
  int64_t points = 1;
  for (int depth = 0; depth < nest->grid; depth++)
    points *= nest->gpu_tile[depth];
  return points;
}

static void choose_shape(struct nest *nest) {
  static const int64_t shapes[AXES][AXES] = {{256}, {32, 8}, {32, 4, 2}};
  int axes = nest->grid < AXES ? nest->grid : AXES;
  bool segments = tiles_has_segments(nest);
  for (int axis = 0; axis < nest->grid; axis++) {
    int depth = nest->order[nest->grid - 1 - axis];
    int64_t size = axis < AXES ? shapes[axes - 1][axis] : 1;
    if (segments) // each thread has one point, and each row of the tile is a segment
      size = axis == 0 ? STENCIL_SEGMENT : axis == 1 && nest->state_words <= 4 ? 4 : 1;
    else if (axis < AXES && depth < nest->clauses->tile.count)
      size = nest->clauses->tile.items[depth];
    nest->gpu_tile[depth] = size < LARGEST_SIDE ? size : LARGEST_SIDE;
  }
  for (int place = 0; count_points(nest) > MOST_POINTS; place = (place + 1) % nest->grid)
    nest->gpu_tile[nest->order[place]] = (nest->gpu_tile[nest->order[place]] + 1) / 2;
  nest->group_size = count_points(nest) < LARGEST_GROUP ? (int)count_points(nest) : LARGEST_GROUP;
  if (segments)
    nest->local_bytes = nest->group_size * nest->state_words * (int)sizeof(int64_t);
}

// Writes the distance between two origins as whole steps along the axes, if it is that. The sample
// suggests the steps, from the longest stride down, and the forms then prove them.
static bool find_offsets(struct nest *nest, struct sample *sample, const struct access *first,
                         struct access *access) {
  const struct form *const *strides = access->pattern.strides;
  const struct form *rest =
      form_add(&nest->forms, access->pattern.origin, -1, first->pattern.origin);
  uint32_t done = 0;
  memset(access->offsets, 0, sizeof access->offsets);
  for (int round = 0; round < AXES; round++) {
    int longest = STENCIL_NONE;
    double stride = 0;
    for (int place = nest->grid - 1; place >= 0 && place >= nest->grid - AXES; place--) {
      int depth = nest->order[place];
      double own = (double)sample_form(sample, strides[depth]);
      if (!(done >> depth & 1) && own * own > stride * stride) {
        longest = depth;
        stride = own;
      }
    }
    if (longest == STENCIL_NONE)
      break;
    double steps = (double)sample_form(sample, rest) / stride;
    if (steps < -FARTHEST_OFFSET || steps > FARTHEST_OFFSET)
      return false;
    done |= 1u << longest;
    access->offsets[longest] = (int)(steps + (steps < 0 ? -0.5 : 0.5));
    rest = form_add(&nest->forms, rest, -access->offsets[longest], strides[longest]);
  }
  return is_zero(rest);
}

static void add_to_tile(struct nest *nest, struct sample *sample, struct access *access) {
  EACH (tile, nest->tiles)
    if (!access->tile && tile->first->array == access->array && tile->first->type == access->type &&
        !memcmp(tile->first->pattern.strides, access->pattern.strides,
                sizeof access->pattern.strides) &&
        find_offsets(nest, sample, tile->first, access))
      access->tile = tile;
  if (!access->tile) {
    memset(access->offsets, 0, sizeof access->offsets);
    access->tile = NEW(nest->arena, struct tile);
    access->tile->first = access;
    PUSH(nest->arena, nest->tiles, access->tile);
  }
  struct tile *tile = access->tile;
  tile->accesses++;
  for (int depth = 0; depth < nest->grid; depth++) {
    int offset = access->offsets[depth];
    tile->low[depth] = offset < tile->low[depth] ? offset : tile->low[depth];
    tile->high[depth] = offset > tile->high[depth] ? offset : tile->high[depth];
  }
}

// Keeps the tiles that have reuse, as far as they fit.
static void choose_tiles(struct nest *nest) {
  int kept = 0;
  EACH (tile, nest->tiles) {
    bool reused = false;
    tile->elements = 1;
    for (int depth = 0; depth < nest->grid; depth++) {
      reused |= tile->low[depth] != tile->high[depth];
      tile->elements *= tiles_extent(nest, tile, depth);
    }
    int64_t bytes = tile->elements * tile->first->size;
    bool keeps = reused && nest->local_bytes + bytes <= LOCAL_BYTES;
    EACH (access, nest->accesses)
      if (access->tile == tile) {
        access->tile = keeps ? tile : NULL;
        access->frozen |= keeps;
      }
    if (keeps) {
      nest->local_bytes += (int)bytes;
      nest->tiles.items[kept++] = tile;
    }
  }
  nest->tiles.count = kept;
}

void tiles_plan(struct nest *nest) {
  choose_shape(nest);
  if (nest->why_no_gpu)
    return;
  struct sample sample = {.nest = nest, .seed = 1};
  EACH (access, nest->accesses)
    if (!access->array->is_written && access->address && access->pattern.terms.count == 0 &&
        access->loop->depth == nest->grid - 1 && tiles_holds_type(access->type) &&
        LLVMGetAlignment(access->instruction) >= (unsigned)access->size &&
        map_get(&nest->needed, access->instruction))
      add_to_tile(nest, &sample, access);
  choose_tiles(nest);
}

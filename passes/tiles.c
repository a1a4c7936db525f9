#include "passes/tiles.h"

#include "passes/accesses.h"
#include "passes/windows.h"

enum {
  AXES = WINDOW_AXES,
  LARGEST_GROUP = 256,
  LARGEST_SIDE = 4096,
  MOST_POINTS = 1 << 14,
  LOCAL_BYTES = 32 << 10,
  MOST_BIN_BYTES = 16 << 10,
  GUESSED_BINS = 1024,
  // A bordered tile needs a second copy of the point, and a costly point gains little from one.
  MOST_COPIED_COST = 1200,
  MOST_COPIED_APPROX_COST = 300
};

bool tiles_holds_type(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  unsigned bits = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
  return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ||
         bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

int64_t tiles_extent(const struct nest *nest, const struct tile *tile, int depth) {
  if (!(tile->mask >> depth & 1))
    return 1;
  return nest->gpu_tile[depth] + tile->high[depth] - tile->low[depth];
}

int64_t tiles_points(const struct nest *nest) {
  int64_t points = 1;
  for (int depth = 0; depth < nest->grid; depth++)
    points *= nest->gpu_tile[depth];
  return points;
}

// Widens a range of bytes from `origin` by those of an access, if they are known.
static bool add_reach(struct nest *nest, const struct access *access, const struct form *origin,
                      int64_t *low, int64_t *high) {
  const struct form *distance = form_add(&nest->forms, access->pattern.origin, -1, origin);
  __int128 first = form_constant_part(distance), last = first;
  if (!form_is_constant(distance) || accesses_strided(access))
    return false;
  EACH (term, access->pattern.terms) {
    if (!term.ranged || !form_is_constant(term.factor))
      return false;
    __int128 factor = form_constant_part(term.factor);
    first += factor * (factor < 0 ? term.high : term.low);
    last += factor * (factor < 0 ? term.low : term.high);
    if (first < INT32_MIN || last > INT32_MAX)
      return false;
  }
  *low = first < *low ? (int64_t)first : *low;
  *high = last + access->size > *high ? (int64_t)last + access->size : *high;
  return true;
}

// The bins that the subscripts can reach, or those of the variable. Where neither is known, the
// first few. This need not be right: an update outside them goes to global memory.
static struct bins find_bins(struct nest *nest, const struct array *array) {
  struct bins bins = {0};
  int64_t low = INT64_MAX, high = INT64_MIN;
  bool known = true;
  EACH (access, nest->accesses)
    if (access->array == array) {
      if (!bins.origin)
        bins = (struct bins){access->pattern.origin, .type = access->type, .size = access->size};
      known &= add_reach(nest, access, bins.origin, &low, &high);
    }
  if (!known || (array->object_size && array->object_size < high - low)) {
    bins.origin = form_of(&nest->forms, array->base, NULL);
    low = 0;
    high = array->object_size ? array->object_size : (int64_t)GUESSED_BINS * bins.size;
  }
  bins.origin = form_add(&nest->forms, bins.origin, low, form_constant(&nest->forms, 1));
  bins.count = bins.size ? (high - low) / bins.size : 0;
  return bins;
}

// A group with one point for each thread is too short to pay for clearing and adding many bins.
static bool choose_bins(struct nest *nest) {
  bool any = false;
  EACH (array, nest->arrays) {
    if (array->private_index == STENCIL_NONE)
      continue;
    struct bins bins = find_bins(nest, array);
    int64_t bytes = bins.count * tiles_bin_size(&bins);
    if (bytes == 0 || bytes > MOST_BIN_BYTES || nest->local_bytes + bytes > LOCAL_BYTES ||
        (tiles_has_segments(nest) && bins.count > LARGEST_GROUP))
      continue;
    array->bins = NEW(nest->arena, struct bins);
    *array->bins = bins;
    nest->local_bytes += (int)bytes;
    any = true;
  }
  return any;
}

static void choose_shape(struct nest *nest, bool is_large) {
  static const int64_t shapes[2][AXES][AXES] = {{{256}, {32, 8}, {32, 4, 2}},
                                                {{4096}, {128, 32}, {32, 16, 8}}};
  int axes = nest->grid < AXES ? nest->grid : AXES;
  bool segments = tiles_has_segments(nest);
  for (int axis = 0; axis < nest->grid; axis++) {
    int depth = nest->order[nest->grid - 1 - axis];
    int64_t size = axis < AXES ? shapes[is_large][axes - 1][axis] : 1;
    if (segments) // each thread has one point, and each row of the tile is a segment
      size = axis == 0 ? STENCIL_SEGMENT : axis == 1 && nest->state_words <= 4 ? 4 : 1;
    else if (axis < AXES && depth < nest->clauses->tile.count)
      size = nest->clauses->tile.items[depth];
    nest->gpu_tile[depth] = size < LARGEST_SIDE ? size : LARGEST_SIDE;
  }
  for (int place = 0; tiles_points(nest) > MOST_POINTS; place = (place + 1) % nest->grid)
    nest->gpu_tile[nest->order[place]] = (nest->gpu_tile[nest->order[place]] + 1) / 2;
  nest->group_size = tiles_points(nest) < LARGEST_GROUP ? (int)tiles_points(nest) : LARGEST_GROUP;
  if (segments)
    nest->local_bytes += nest->group_size * nest->state_words * (int)sizeof(int64_t);
}

static void add_to_tile(struct nest *nest, struct windows *windows, struct access *access) {
  uint32_t mask = accesses_mask(nest, access);
  EACH (tile, nest->tiles)
    if (!access->tile && tile->first->array == access->array && tile->first->type == access->type &&
        tile->mask == mask &&
        (tile->bordered ? windows_guess_offsets : windows_prove_offsets)(windows, tile->first,
                                                                         access))
      access->tile = tile;
  if (!access->tile) {
    memset(access->offsets, 0, sizeof access->offsets);
    access->tile = NEW(nest->arena, struct tile);
    *access->tile =
        (struct tile){.first = access, .mask = mask, .bordered = access->pattern.terms.count > 0};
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
    int64_t bytes = tile->bordered ? sizeof(int64_t) : 0;
    tile->elements = 1;
    for (int depth = 0; depth < nest->grid; depth++) {
      reused |= tile->low[depth] != tile->high[depth];
      tile->elements *= tiles_extent(nest, tile, depth);
      if (tile->bordered && tile->mask >> depth & 1)
        bytes += tiles_extent(nest, tile, depth) * (int64_t)sizeof(int64_t);
    }
    bytes += tile->elements * tile->first->size;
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

static bool can_stage(const struct nest *nest, const struct access *access) {
  return !access->array->is_written && access->address && access->loop->depth == nest->grid - 1 &&
         tiles_holds_type(access->type) &&
         LLVMGetAlignment(access->instruction) >= (unsigned)access->size &&
         map_get(&nest->needed, access->instruction);
}

static bool can_copy_point(const struct nest *nest) {
  int cost = 0;
  EACH (loop, nest->loops)
    cost += loop->cost;
  return cost <= (nest->clauses->approx ? MOST_COPIED_APPROX_COST : MOST_COPIED_COST);
}

void tiles_plan(struct nest *nest) {
  bool has_bins = !nest->why_no_gpu && choose_bins(nest);
  choose_shape(nest, has_bins && nest->loops.count == nest->grid);
  if (nest->why_no_gpu)
    return;
  // Bordered tiles come first, since the centre of their window often has no term.
  struct windows *windows = windows_start(nest);
  EACH (access, nest->accesses)
    if (access->pattern.terms.count && can_stage(nest, access) && can_copy_point(nest) &&
        windows_is_separable(nest, access))
      add_to_tile(nest, windows, access);
  EACH (access, nest->accesses)
    if (!access->pattern.terms.count && can_stage(nest, access))
      add_to_tile(nest, windows, access);
  choose_tiles(nest);
}

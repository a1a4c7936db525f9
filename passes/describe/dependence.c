// With sizes, strides and row tables unknown, no proof is possible here, and none is needed: the
// runtime checks whatever this calls parallel. What is needed is a good guess, so that a time loop
// or a recurrence is passed over for the loops inside it, and warned about. So the first few
// iterations are played through on sample inputs, noting which touch the same address. That treats
// `t % 2`, red-black, triangles and tables alike. A collision must show on two samples.
#include "passes/describe/dependence.h"

#include "passes/describe/accesses.h"
#include "passes/describe/made_up.h"
#include "passes/describe/slice.h"

enum { MOST_POINTS = 200000, LARGEST_MODULUS = 4 };

// The write to an address within one run of a loop.
struct touch {
  struct access *access;
  int64_t counter;
  bool repeated; // in several iterations
};

struct player {
  struct nest *nest;
  struct arena scratch;
  int private_depth;
  int64_t *trips; // for each loop
  struct sample sample, zeros;
  struct map touches, written;
  struct access **write, **other; // for each loop

  struct access *access;
  const struct loop *chain[STENCIL_MAX_DEPTH];
  condition_list colours;
};

static void note(struct player *player, const struct loop *loop, struct access *write) {
  if (!player->write[loop->index] || player->write[loop->index] == player->other[loop->index]) {
    player->write[loop->index] = write;
    player->other[loop->index] = player->access;
  }
}

static void touch_address(struct player *player, int64_t address) {
  struct access *access = player->access;
  uint64_t hash = hash_mix(0, (uint64_t)address);
  if (access->is_write)
    map_put(&player->scratch, &player->written, (void *)(hash | 1), access);
  else if (!map_get(&player->written, (void *)(hash | 1)))
    return;
  bool is_private = access->array->private_index != STENCIL_NONE;
  for (int depth = 0; depth <= access->loop->depth; depth++) {
    const struct loop *loop = player->chain[depth];
    int64_t counter = player->sample.counters[depth];
    void *key = (void *)(hash_mix(hash, (uint64_t)loop->index) | 1);
    hash = hash_mix(hash, (uint64_t)counter);
    if (is_private && depth < player->private_depth)
      continue;
    struct touch *touch = map_get(&player->touches, key);
    if (touch && (touch->repeated || touch->counter != counter)) {
      note(player, loop, touch->access);
      touch->repeated |= access->is_write;
    } else if (!touch && access->is_write) {
      touch = NEW(&player->scratch, struct touch);
      *touch = (struct touch){access, counter, false};
      map_put(&player->scratch, &player->touches, key, touch);
    }
  }
}

static void play(struct player *player, int depth) {
  if (depth > player->access->loop->depth) {
    EACH (colour, player->colours)
      if ((made_up_value(&player->zeros, colour.value) != 0) != colour.holds)
        return;
    touch_address(player, made_up_form(&player->sample, player->access->address));
    return;
  }
  const struct loop *loop = player->chain[depth];
  uint64_t trips = (uint64_t)player->trips[loop->index];
  if (loop->count && !loop->rectangular &&
      (uint64_t)made_up_value(&player->sample, loop->count) < trips) {
    // A triangle's count is small for a reason; another may be zero by the sample's chance.
    uint64_t count = (uint64_t)made_up_value(&player->sample, loop->count);
    trips = count || made_up_value(&player->zeros, loop->count) == 0 ? count : trips;
  }
  for (int64_t counter = 0; counter < (int64_t)trips; counter++) {
    player->sample.counters[depth] = player->zeros.counters[depth] = counter;
    player->zeros.point = ++player->sample.point;
    play(player, depth + 1);
  }
}

// Whether a test picks points by their colour, as `(i + j) % 2 == colour` does. Other tests are
// taken to hold, since the sample is no guide to whether they will.
static bool picks_colour(struct nest *nest, LLVMValueRef test, int depth) {
  LLVMOpcode opcode = opcode_of(test);
  if (nest_is_invariant(nest, test) || slice_of(nest, test).reads_memory || depth > 3)
    return false;
  if (opcode == LLVMSRem || opcode == LLVMURem || opcode == LLVMAnd)
    return is_small_constant(operand(test, 1)) && bits_of(test) > 1 &&
           (uint64_t)constant_of(operand(test, 1)) <= LARGEST_MODULUS;
  if (opcode == LLVMICmp && LLVMGetICmpPredicate(test) <= LLVMIntNE)
    return picks_colour(nest, operand(test, 0), depth + 1) ||
           picks_colour(nest, operand(test, 1), depth + 1);
  return (opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc) &&
         picks_colour(nest, operand(test, 0), depth + 1);
}

static void play_access(struct player *player, struct access *access) {
  struct nest *nest = player->nest;
  if (nest->clauses->independent && accesses_is_computed(access))
    return;
  player->access = access;
  for (const struct loop *loop = access->loop; loop; loop = loop->parent)
    player->chain[loop->depth] = loop;
  condition_list conditions = slice_conditions(nest, block_of(access->instruction));
  player->colours.count = 0;
  EACH (condition, conditions)
    if (picks_colour(nest, condition.value, 0))
      PUSH(nest->arena, player->colours, condition);
  play(player, 0);
}

// A cell is read before the whole nest, so any write to it is in the way.
static void play_cells(struct player *player) {
  struct nest *nest = player->nest;
  EACH (cell, nest->cells) {
    const struct form *address = form_of(&nest->forms, address_word(operand(cell, 0)), NULL);
    uint64_t hash = hash_mix(0, (uint64_t)made_up_form(&player->sample, address));
    struct access *write = map_get(&player->written, (void *)(hash | 1));
    if (!write)
      continue;
    player->access = NEW(nest->arena, struct access);
    *player->access = (struct access){.instruction = cell};
    note(player, nest_root(nest), write);
  }
}

// Enough iterations to show the usual distances, but too few to run off a row of constant length.
static int64_t *choose_trips(struct nest *nest) {
  static const int64_t by_depth[STENCIL_MAX_DEPTH] = {33, 12, 6, 4, 3, 3, 2, 2};
  int deepest = 0;
  EACH (loop, nest->loops)
    deepest = loop->depth > deepest ? loop->depth : deepest;
  int64_t most = by_depth[deepest], *trips = NEW_ARRAY(nest->arena, int64_t, nest->loops.count);
  for (; most > 2; most--) {
    int64_t points = nest->accesses.count;
    for (int depth = 0; depth <= deepest; depth++)
      points *= most;
    if (points <= MOST_POINTS)
      break;
  }
  EACH (loop, nest->loops)
    trips[loop->index] = most + !loop->parent;
  EACH (access, nest->accesses)
    for (const struct loop *loop = access->loop; loop; loop = loop->parent)
      for (int depth = 0; depth <= access->loop->depth; depth++) {
        int64_t stride = accesses_constant_stride(access, loop->depth),
                wider = accesses_constant_stride(access, depth);
        if (stride && wider > stride && wider / stride / 2 < trips[loop->index] &&
            depth < loop->depth)
          trips[loop->index] = wider / stride > 4 ? wider / stride / 2 : 2;
      }
  EACH (loop, nest->loops)
    if (loop->count && is_small_constant(loop->count) &&
        (uint64_t)constant_of(loop->count) < (uint64_t)trips[loop_at])
      trips[loop_at] = constant_of(loop->count);
  return trips;
}

static struct player play_nest(struct nest *nest, int private_depth, uint64_t seed) {
  struct player player = {.nest = nest,
                          .private_depth = private_depth,
                          .trips = choose_trips(nest),
                          .sample = {.nest = nest, .seed = seed},
                          .zeros = {.nest = nest},
                          .write = NEW_ARRAY(nest->arena, struct access *, nest->loops.count),
                          .other = NEW_ARRAY(nest->arena, struct access *, nest->loops.count)};
  for (int writes = 1; writes >= 0; writes--)
    EACH (access, nest->accesses)
      if (access->is_write == writes)
        play_access(&player, access);
  play_cells(&player);
  arena_free(&player.scratch);
  return player;
}

// Subscripts that come from data at every point collide or not as the data has it.
static void find_scatters(struct nest *nest, int private_depth) {
  EACH (access, nest->accesses) {
    bool is_private = access->array->private_index != STENCIL_NONE;
    if (accesses_avoids_stores(nest, access) || (nest->clauses->independent && !is_private))
      continue;
    EACH (term, access->split.terms) {
      struct slice slice = slice_of(nest, term.value);
      if (term.is_row || !slice.reads_memory || !(slice.mask >> access->loop->depth & 1))
        continue;
      for (struct loop *loop = access->loop; loop; loop = loop->parent)
        if (!loop->scatters && !(is_private && loop->depth < private_depth) &&
            (loop == access->loop || is_zero(access->split.strides[loop->depth]))) {
          loop->write = loop->other = access;
          loop->scatters = true;
        }
    }
  }
}

void dependence_find(struct nest *nest, int private_depth) {
  struct player first = play_nest(nest, private_depth, 1),
                second = play_nest(nest, private_depth, 2);
  EACH (loop, nest->loops) {
    bool collides = first.write[loop_at] && second.write[loop_at];
    loop->write = collides ? first.write[loop_at] : NULL;
    loop->other = collides ? first.other[loop_at] : NULL;
    loop->scatters = false;
  }
  find_scatters(nest, private_depth);
  EACH (loop, nest->loops)
    loop->parallel = !loop->write && loop_has_extent(loop) && !loop->breaks;
}

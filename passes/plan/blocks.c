#include "passes/plan/blocks.h"

#include "passes/describe/accesses.h"
#include "passes/normalise/maths.h"
#include "passes/plan/lanes.h"
#include "targets/cpu/cpu.h"

enum { MOST_PAIRS = 64, MOST_UNAIDED_STREAMS = 6 };
enum { MOST_LEADERS = 8 }; // each holds a register in each row

const struct access *blocks_table_of(const struct nest *nest, const struct access *access) {
  return access->split.terms.count ? accesses_row_of(nest, access->split.terms.items->value) : NULL;
}

static const struct form *within_row(struct nest *nest, const struct access *access) {
  const struct form *form = access->address;
  EACH (term, access->split.terms)
    form = form_add(&nest->forms, form, -1, form_part(&nest->forms, form, term.value));
  return form;
}

int64_t blocks_bytes_after(struct nest *nest, int place, const struct access *later, int rows,
                           const struct access *earlier) {
  const struct form *stride = later->split.strides[nest->plan->order[place]];
  const struct form *form =
      form_add(&nest->forms, within_row(nest, later), -1, within_row(nest, earlier));
  if (stride)
    form = form_add(&nest->forms, form, rows, stride);
  const struct access *tables[] = {blocks_table_of(nest, later), blocks_table_of(nest, earlier)};
  bool share_row = tables[0] && tables[1]
                       ? !blocks_bytes_after(nest, place, tables[0], rows, tables[1])
                       : tables[0] == tables[1];
  return share_row && later->array == earlier->array && later->type == earlier->type &&
                 form_is_constant(form)
             ? form_constant_part(form)
             : BLOCKS_APART;
}

static const struct access *find_twin(struct nest *nest, int place, const struct access *load) {
  EACH (earlier, nest->accesses)
    if (!earlier->is_write && earlier->always && accesses_is_regular(nest, earlier) &&
        !load->is_write && accesses_is_regular(nest, load) &&
        !blocks_bytes_after(nest, place, load, 1, earlier))
      return earlier;
  return NULL;
}

const struct access *blocks_find_twin(struct nest *nest, const struct access *load) {
  int joined = nest->plan->blocks->joined;
  return joined == STENCIL_NONE ? NULL : find_twin(nest, joined, load);
}

bool blocks_may_follow(struct nest *nest, const struct access *store, const struct access *load) {
  return store->is_write && !load->is_write && store->index < load->index &&
         !plan_for(nest, load)->frozen;
}

static bool may_be_plain(const struct nest *nest) {
  const struct lanes *lanes = nest->plan->lanes;
  return !nest->is_long && !nest->wavefront && !nest->orders_errors && !nest->private_count &&
         !nest->private_pointers.count && !nest->asserts.count && !nest->is_interchanged &&
         nest->loops.count == nest->band && (nest->may_wait || !nest->results.count) &&
         !lanes->bytes && lanes->channels == 1 && !lanes->widening && !lanes->stays_scalar;
}

static bool is_plain(struct nest *nest, const struct widening *widening) {
  if (widening->has_masks || widening->has_single_lanes)
    return false;
  EACH (access, nest->accesses) {
    const struct lane_access *plan = lanes_of(nest, access);
    if (!plan->is_dead &&
        (!plan->has_step || plan->beside || (plan->step && plan->step != access->size)))
      return false;
  }
  value_list instructions = ir_instructions(nest->arena, nest->body);
  EACH (call, instructions)
    if (map_get(&nest->needed, call) && maths_is_call(call) && !widening_intrinsic(call))
      return false;
  return true;
}

static bool may_overlap(struct nest *nest) {
  int pairs = 0;
  EACH (store, nest->accesses) {
    if (store->is_write && !store->always)
      return false;
    EACH (load, nest->accesses)
      if (blocks_may_follow(nest, store, load) &&
          (++pairs > MOST_PAIRS || !load->always || load->size != store->size ||
           !accesses_is_regular(nest, store) || !accesses_is_regular(nest, load) ||
           lanes_of(nest, load)->step != lanes_of(nest, store)->step ||
           load->address == store->address))
        return false;
  }
  return true;
}

// Whether the point goes on to store where this has loaded.
static bool is_updated(const struct nest *nest, const struct access *load) {
  EACH (store, nest->accesses)
    if (store->is_write && store->always && store->address == load->address && load->address &&
        store->size == load->size && store_at > load->index)
      return true;
  return false;
}

int blocks_find_first_late(struct nest *nest, bool are_apart) {
  int first = 0;
  EACH (store, nest->accesses)
    EACH (load, nest->accesses) {
      bool follows = blocks_may_follow(nest, store, load) &&
                     !(are_apart && load->address != store->address && is_updated(nest, load));
      if (store->is_write && (follows || !store->always || !lanes_of(nest, store)->step ||
                              lanes_of(nest, store)->is_dead))
        first = store_at + 1;
    }
  return first;
}

// Whether a point is sure to load a neighbour of this too, so that it cannot work in place.
static bool is_in_window(struct nest *nest, const struct access *load) {
  EACH (other, nest->accesses) {
    if (other->array != load->array || !other->always || !accesses_is_regular(nest, other))
      continue;
    int64_t bytes = blocks_bytes_after(nest, 0, load, 0, other);
    if (bytes == load->size || bytes == -load->size)
      return true;
    for (int place = 0; bytes && place < nest->band - 1; place++)
      if (!blocks_bytes_after(nest, place, load, 1, other) ||
          !blocks_bytes_after(nest, place, other, 1, load))
        return true;
  }
  return false;
}

// In a stencil of several fields, such a load need then not wait for the store of another.
static void freeze_windows(struct nest *nest) {
  bool follows_store = false;
  EACH (access, nest->accesses) {
    follows_store |= access->is_write;
    plan_for(nest, access)->frozen |= follows_store && !access->array->is_written &&
                                      access->always && lanes_of(nest, access)->step &&
                                      accesses_is_regular(nest, access) &&
                                      is_in_window(nest, access);
  }
}

// Whether no access before this one lies a constant away.
static bool starts_stream(struct nest *nest, const struct access *access) {
  EACH (other, nest->accesses)
    if (other->index < access->index && other->address && access->address &&
        form_is_constant(form_add(&nest->forms, access->address, -1, other->address)))
      return false;
  return true;
}

static int count_streams(struct nest *nest) {
  int count = 0;
  EACH (access, nest->accesses)
    count += lanes_of(nest, access)->step && starts_stream(nest, access);
  return count;
}

bool blocks_are_independent(struct nest *nest) {
  EACH (loop, nest->loops)
    if (!loop->parallel)
      return false;
  return !accesses_may_have_pivots(nest);
}

bool blocks_are_whole(struct nest *nest) {
  const struct blocks *blocks = nest->plan->blocks;
  if (!blocks || nest->band != 2 || nest->plan->borders || nest->errors.count ||
      blocks->widening->bytes != blocks->store->size || !blocks_are_independent(nest))
    return false;
  EACH (fork, blocks->widening->forks.all)
    if (fork->targets[1])
      return false;
  EACH (access, nest->accesses)
    if (!access->address || (access->is_write && !lanes_of(nest, access)->step) ||
        (lanes_of(nest, access)->step && access->size != blocks->store->size))
      return false;
  return true;
}

static int count_shared_loads(struct nest *nest, int place) {
  int count = 0;
  EACH (access, nest->accesses)
    count += lanes_of(nest, access)->step && starts_stream(nest, access) &&
             access->split.strides[nest->plan->order[place]] && find_twin(nest, place, access) &&
             find_twin(nest, place, access) != access;
  return count;
}

// The rows of a plane are still in the nearest cache when they are loaded again, and planes are
// not.
static int choose_joined(struct nest *nest) {
  enum { STREAMS_A_SHARED_LOAD = 3 };
  if (nest->plan->borders || !blocks_are_independent(nest))
    return STENCIL_NONE;
  for (int place = nest->band > 2 ? nest->band - 3 : 0; place < nest->band - 1; place++) {
    int shared = count_shared_loads(nest, place);
    if (place < nest->band - 2 ? shared : STREAMS_A_SHARED_LOAD * shared >= count_streams(nest))
      return place;
  }
  return STENCIL_NONE;
}

// Such a load may be made before all else of its point.
static bool may_be_neighbour(struct nest *nest, const struct access *load, int size) {
  EACH (store, nest->accesses)
    if (blocks_may_follow(nest, store, load))
      return false;
  const struct lane_access *plan = lanes_of(nest, load);
  return load->always && load->size == size && plan->step == size && !plan->is_dead &&
         LLVMGetTypeKind(load->type) != LLVMPointerTypeKind && accesses_is_regular(nest, load);
}

// How many points after `leader` the other loads the same element, or zero.
static int distance_behind(struct nest *nest, const struct access *leader,
                           const struct access *other) {
  const struct form *form = form_add(&nest->forms, leader->address, -1, other->address);
  int64_t bytes = form_is_constant(form) ? form_constant_part(form) : 0;
  return leader->type == other->type && leader->array == other->array && bytes > 0 &&
                 bytes <= LINE_BYTES && bytes % other->size == 0
             ? (int)bytes / other->size
             : 0;
}

static struct neighbour *find_neighbours(struct nest *nest, int size) {
  struct neighbour *all = NEW_ARRAY(nest->arena, struct neighbour, nest->accesses.count);
  LIST(const struct access *) loads = {0};
  if (!nest->plan->borders && blocks_are_independent(nest) && nest->accesses.count <= MOST_PAIRS)
    EACH (load, nest->accesses)
      if (!load->is_write && may_be_neighbour(nest, load, size))
        PUSH(nest->arena, loads, load);
  int leaders = 0;
  EACH (leader, loads) {
    bool leads = leaders < MOST_LEADERS;
    EACH (other, loads)
      leads &= !distance_behind(nest, other, leader);
    int greatest = 0;
    EACH (other, loads) {
      int distance = leads && !all[other->index].leader ? distance_behind(nest, leader, other) : 0;
      if (distance)
        all[other->index] = (struct neighbour){leader, distance, NULL};
      if (distance > greatest) {
        greatest = distance;
        all[leader->index] = (struct neighbour){leader, 0, other};
      }
    }
    leaders += greatest > 0;
  }
  return all;
}

int blocks_find_distance(struct nest *nest, const struct access *leader, int rows,
                         const struct access *load) {
  const struct blocks *blocks = nest->plan->blocks;
  const struct access *last = blocks->neighbours[leader->index].last;
  if (!last || !may_be_neighbour(nest, load, leader->size))
    return STENCIL_NONE;
  int64_t bytes = blocks_bytes_after(nest, blocks->joined == STENCIL_NONE ? 0 : blocks->joined,
                                     leader, rows, load);
  return bytes >= 0 && bytes % load->size == 0 &&
                 bytes / load->size <= blocks->neighbours[last->index].distance
             ? (int)(bytes / load->size)
             : STENCIL_NONE;
}

// Many streams defeat the processor's prefetcher, and in a grid whose side is a power of two they
// all want the same few lines of its cache. With longer vectors, the start of a row counts for
// more, and so does a plane that need not come from the level 2 cache again.
bool blocks_joins(const struct nest *nest, int vector_bytes) {
  enum { MOST_STREAMS = 5, MOST_WIDE_STREAMS = 6, MOST_PLANE_STREAMS = 12 };
  const struct blocks *blocks = nest->plan->blocks;
  if (blocks->joined == STENCIL_NONE)
    return false;
  if (vector_bytes < LINE_BYTES)
    return blocks->may_overlap && blocks->streams <= MOST_STREAMS;
  return blocks->streams <=
         (blocks->joined < nest->band - 2 ? MOST_PLANE_STREAMS : MOST_WIDE_STREAMS);
}

struct blocks *blocks_plan(struct nest *nest) {
  const struct widening *widening =
      may_be_plain(nest) ? widening_plan(nest, &(const char *){0}) : NULL;
  if (!widening || !is_plain(nest, widening))
    return NULL;
  EACH (store, nest->accesses) {
    LLVMTypeKind kind = LLVMGetTypeKind(store->type);
    if (!store->is_write || !store->always || !accesses_is_regular(nest, store) ||
        !lanes_of(nest, store)->step || (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind))
      continue;
    freeze_windows(nest);
    struct blocks *blocks = NEW(nest->arena, struct blocks);
    *blocks = (struct blocks){widening,
                              store,
                              choose_joined(nest),
                              may_overlap(nest),
                              count_streams(nest),
                              count_streams(nest) > MOST_UNAIDED_STREAMS ||
                                  (nest->band > 2 && store->array->has_rows),
                              find_neighbours(nest, store->size)};
    return blocks;
  }
  return NULL;
}

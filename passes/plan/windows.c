#include "passes/plan/windows.h"

#include "passes/describe/accesses.h"
#include "passes/describe/made_up.h"
#include "passes/describe/slice.h"

// Made-up bounds and sizes are unrelated, so the point of one sample may well lie in a border.
enum { SAMPLES = 12, MOST_SEEDS = 100, FARTHEST_OFFSET = 16, NEAR_START = 3 * FARTHEST_OFFSET / 2 };

// An address at the point of a sample, and its steps to the neighbouring points.
struct gait {
  uint64_t address;
  int64_t strides[STENCIL_MAX_DEPTH];
  bool is_even; // along each of its axes, it takes the same step to the point as from it
};

struct window_search {
  struct nest *nest;
  struct sample samples[SAMPLES];
  struct map gaits[SAMPLES]; // by access
};

// Returns whether the made-up grid has any points.
static bool place_sample(struct sample *sample, bool in_middle) {
  bool has_points = true;
  for (int depth = 0; depth < sample->nest->grid; depth++, sample->point++) {
    int64_t count = made_up_value(sample, sample->nest->loops.items[depth]->count);
    sample->counters[depth] = in_middle ? count / 2 : NEAR_START;
    has_points &= count > 0;
  }
  return has_points;
}

struct window_search *windows_start(struct nest *nest) {
  struct window_search *search = NEW(nest->arena, struct window_search);
  search->nest = nest;
  uint64_t seed = 0;
  for (int i = 0; i < SAMPLES; i++)
    do
      search->samples[i] = (struct sample){.nest = nest, .seed = ++seed, .follows_branches = true};
    while (!place_sample(&search->samples[i], i % 2 == 0) && seed < MOST_SEEDS);
  return search;
}

bool windows_is_separable(struct nest *nest, const struct access *access) {
  EACH (term, access->split.terms) {
    struct slice slice = slice_of(nest, term.value);
    if (!slice.inspectable || slice.reads_memory || __builtin_popcount(slice.mask) != 1 ||
        slice.mask >> nest->grid)
      return false;
  }
  return true;
}

const struct form *windows_part(struct nest *nest, const struct access *access, int depth) {
  struct forms *forms = &nest->forms;
  const struct form *part = form_part(forms, access->address, nest->loops.items[depth]->counter);
  EACH (term, access->split.terms)
    if (slice_of(nest, term.value).mask >> depth & 1)
      part = form_add(forms, part, 1, form_part(forms, access->address, term.value));
  return part;
}

// Writes a distance as whole steps along the axes, from the longest stride down, if it is that.
static bool find_steps(const struct nest *nest, const int64_t *strides, uint64_t distance,
                       int offsets[STENCIL_MAX_DEPTH]) {
  uint32_t done = 0;
  memset(offsets, 0, sizeof(int[STENCIL_MAX_DEPTH]));
  for (int round = 0; round < WINDOW_AXES; round++) {
    int longest = STENCIL_NONE;
    double stride = 0;
    for (int place = nest->grid - 1; place >= 0 && place >= nest->grid - WINDOW_AXES; place--) {
      int depth = nest->plan->order[place];
      double own = (double)strides[depth];
      if (!(done >> depth & 1) && own * own > stride * stride) {
        longest = depth;
        stride = own;
      }
    }
    if (longest == STENCIL_NONE)
      break;
    double steps = (double)(int64_t)distance / stride;
    if (steps < -FARTHEST_OFFSET || steps > FARTHEST_OFFSET)
      return false;
    done |= 1u << longest;
    offsets[longest] = (int)(steps + (steps < 0 ? -0.5 : 0.5));
    distance -= (uint64_t)offsets[longest] * (uint64_t)strides[longest];
  }
  return distance == 0;
}

static bool has_same_invariants(const struct monomial *a, const struct monomial *b) {
  return a->degree == b->degree &&
         memcmp(a->invariants, b->invariants, a->degree * sizeof(LLVMValueRef)) == 0;
}

// The part of a distance that could be steps: without base pointers, or `t % 2` times a whole grid.
// It is fit only to be sampled.
static const struct form *keep_steps(struct nest *nest, const struct form *distance,
                                     const struct form *const *strides) {
  struct form *kept =
      arena_allocate(nest->arena, sizeof *kept + distance->count * sizeof *kept->monomials);
  for (int i = 0; i < distance->count; i++) {
    bool is_step = distance->monomials[i].degree == 0;
    for (int depth = 0; depth < nest->grid; depth++)
      for (int k = 0; k < strides[depth]->count; k++)
        is_step |= has_same_invariants(&distance->monomials[i], &strides[depth]->monomials[k]);
    if (is_step)
      kept->monomials[kept->count++] = distance->monomials[i];
  }
  return kept;
}

// A sample suggests the steps, and the forms then prove them, unless the two are only `twins`. The
// steps through a table of rows come first.
static bool find_offsets(struct window_search *search, const struct access *first,
                         const struct access *access, bool twins, int offsets[STENCIL_MAX_DEPTH]) {
  struct nest *nest = search->nest;
  const struct form *const *strides = access->split.strides;
  if (memcmp(first->split.strides, strides, sizeof access->split.strides) != 0 ||
      first->split.terms.count != access->split.terms.count)
    return false;
  uint32_t in_table = 0;
  memset(offsets, 0, sizeof(int[STENCIL_MAX_DEPTH]));
  EACH (term, access->split.terms) {
    const struct access *row = accesses_row_of(nest, term.value);
    in_table = accesses_mask(nest, row);
    if (!find_offsets(search, accesses_row_of(nest, first->split.terms.items->value), row, twins,
                      offsets))
      return false;
  }
  const struct form *rest = form_add(&nest->forms, access->split.origin, -1, first->split.origin);
  int64_t sampled[STENCIL_MAX_DEPTH] = {0};
  for (int depth = 0; depth < nest->grid; depth++) {
    sampled[depth] = in_table >> depth & 1 ? 0 : made_up_form(search->samples, strides[depth]);
    rest = form_add(&nest->forms, rest, -offsets[depth], strides[depth]);
  }
  int steps[STENCIL_MAX_DEPTH];
  if (!find_steps(nest, sampled,
                  made_up_form(search->samples, twins ? keep_steps(nest, rest, strides) : rest),
                  steps))
    return false;
  for (int depth = 0; depth < nest->grid; depth++) {
    offsets[depth] += steps[depth];
    rest = form_add(&nest->forms, rest, -steps[depth], strides[depth]);
  }
  return twins || is_zero(rest);
}

bool windows_prove_offsets(struct window_search *search, const struct access *first,
                           struct access *access) {
  return find_offsets(search, first, access, false, plan_for(search->nest, access)->offsets);
}

bool windows_guess_twin(struct window_search *search, const struct access *first,
                        const struct access *twin, int offsets[STENCIL_MAX_DEPTH]) {
  return find_offsets(search, first, twin, true, offsets);
}

// At these offsets from the sample's point.
static uint64_t sample_address(struct sample *sample, const struct access *access,
                               const int offsets[STENCIL_MAX_DEPTH]) {
  for (int depth = 0; depth < STENCIL_MAX_DEPTH; depth++)
    sample->counters[depth] += offsets[depth];
  sample->point++;
  uint64_t address = made_up_form(sample, access->address);
  for (int depth = 0; depth < STENCIL_MAX_DEPTH; depth++)
    sample->counters[depth] -= offsets[depth];
  return address;
}

static const struct gait *gait_of(struct window_search *search, int index,
                                  const struct access *access) {
  struct nest *nest = search->nest;
  struct gait *gait = map_get(&search->gaits[index], access);
  if (gait)
    return gait;
  struct sample *sample = &search->samples[index];
  int offsets[STENCIL_MAX_DEPTH] = {0};
  gait = NEW(nest->arena, struct gait);
  *gait = (struct gait){.address = sample_address(sample, access, offsets), .is_even = true};
  for (int depth = 0; depth < nest->grid; offsets[depth++] = 0) {
    if (!(accesses_mask(nest, access) >> depth & 1))
      continue;
    offsets[depth] = 1;
    uint64_t stride = sample_address(sample, access, offsets) - gait->address;
    offsets[depth] = -1;
    gait->is_even &= stride && sample_address(sample, access, offsets) + stride == gait->address;
    gait->strides[depth] = (int64_t)stride;
  }
  map_put(nest->arena, &search->gaits[index], access, gait);
  return gait;
}

bool windows_guess_offsets(struct window_search *search, const struct access *first,
                           struct access *access) {
  int *offsets = plan_for(search->nest, access)->offsets;
  for (int i = 0; i < SAMPLES; i++) {
    const struct gait *a = gait_of(search, i, first), *b = gait_of(search, i, access);
    if (a->is_even && b->is_even && !memcmp(a->strides, b->strides, sizeof a->strides) &&
        find_steps(search->nest, a->strides, b->address - a->address, offsets) &&
        sample_address(&search->samples[i], first, offsets) == b->address)
      return true;
  }
  return false;
}

bool windows_is_dense(struct window_search *search, const struct access *access) {
  int x = plan_axis(search->nest, 0);
  const struct form *stride = access->split.strides[x];
  if (access->split.terms.count == 0)
    return form_equals(stride, access->size);
  for (int i = 0; i < SAMPLES && windows_is_separable(search->nest, access); i++)
    if (gait_of(search, i, access)->is_even &&
        gait_of(search, i, access)->strides[x] == access->size)
      return true;
  return false;
}

// Tries each number of whole steps with each plane of threads, and takes what moves fewest bytes.
#include "passes/plan/sequence_shape.h"

#include "passes/plan/versions.h"
#include "targets/gpu/limits.h"

enum {
  MOST_STEPS = WALKED_STEPS / 2,
  ROW_THREADS = 256, // in two dimensions
  MOST_THREADS = 512,
  REGISTERS = 128, // that so many threads can have
  SPARE_REGISTERS = 32,
  LONGEST_RUN = 4,
  MOST_COST = 480, // of all the copies of points
  GUESSED_PLANES = 64,
  LEAST_PLANES = 16
};
static const double most_byte_share = 0.8, least_busy_share = 0.4;
static const double crowding = 1.5; // the cost of leaving room for less than half of the threads

struct candidate {
  const struct schedule *schedule;
  int64_t plane[2];
  int run;
};

// The runtime launches the kernel twice in a row, so the nests must repeat, and the fields that the
// loop stores to must be the same ones each time.
static bool may_end_at(const struct sequence *sequence, int count) {
  const struct sequence_stage *stages = sequence->stages.items;
  if (count < 2 || count > STENCIL_MAX_STAGES || 2 * count > sequence->stages.count ||
      stages[count].step == stages[count - 1].step || stages[count - 1].step >= MOST_STEPS ||
      stages[count - 1].field_count > STENCIL_MAX_FIELDS)
    return false;
  bool repeats = true;
  for (int i = count; i < sequence->stages.count; i++)
    repeats &= stages[i].nest == stages[i - count].nest;
  EACH (field, sequence->fields)
    repeats &= !field.is_stored || field_at < stages[count - 1].field_count;
  return repeats;
}

static int separate_bytes(const struct schedule *schedule) {
  int bytes = 0;
  for (int i = 0; i < schedule->stage_count; i++) {
    unsigned seen[2] = {0};
    EACH (tap, schedule->sequence->stages.items[i].taps) {
      bytes += seen[tap.access->is_write] >> tap.field & 1 ? 0 : tap.access->size;
      seen[tap.access->is_write] |= 1u << tap.field;
    }
  }
  return bytes;
}

static int64_t tile_of(const struct candidate *candidate, int axis) {
  const struct schedule *schedule = candidate->schedule;
  if (axis == schedule->march)
    return GUESSED_PLANES;
  return candidate->plane[axis] - schedule->halo.below[axis] - schedule->halo.above[axis];
}

// Of the bytes of the separate launches. Every other launch stores a field that is overwritten.
static double byte_share(const struct candidate *candidate) {
  const struct schedule *schedule = candidate->schedule;
  double bytes = 0;
  for (int field = 0; field < schedule->field_count; field++) {
    const struct stencil_halo *halo = &schedule->versions.items[field].halo;
    double loads = 1;
    for (int axis = 0; axis <= schedule->march; axis++)
      loads *=
          1 + (double)(halo->below[axis] + halo->above[axis]) / (double)tile_of(candidate, axis);
    bytes += schedule->sequence->fields.items[field].size *
             (schedule->fields[field].overwriter != STENCIL_NONE
                  ? 0.5
                  : loads + schedule->fields[field].is_stored);
  }
  return bytes / separate_bytes(schedule);
}

static int count_registers(const struct candidate *candidate) {
  const struct schedule *schedule = candidate->schedule;
  int registers = SPARE_REGISTERS + schedule->field_count;
  EACH (version, schedule->versions) {
    int kept = candidate->run > 1 ? version.oldest_in_line : version.oldest_own;
    registers += candidate->run * (kept + (version.stage == STENCIL_NONE)) *
                 (schedule->sequence->fields.items[version.field].size > 4 ? 2 : 1);
  }
  return registers;
}

// Its threads are zero if it does not fit.
static struct gpu_shape shape_of(const struct candidate *candidate,
                                 const struct gpu_limits *limits) {
  const struct schedule *schedule = candidate->schedule;
  int64_t plane = candidate->plane[0] * candidate->plane[1], busy = 1, bytes = 0, cost = 0;
  int halo = schedule->halo.below[schedule->march] + schedule->halo.above[schedule->march];
  struct gpu_shape shape = {.form = SHAPE_SEQUENCE,
                            .threads = (int)(plane / candidate->run),
                            .run = candidate->run,
                            .steps = schedule->stage_count,
                            .least_planes = LEAST_PLANES + 2 * halo};
  for (int axis = 0; axis <= schedule->march; axis++) {
    int64_t tile = axis == schedule->march ? 1 : tile_of(candidate, axis);
    shape.tile[plan_axis(schedule->sequence->owner, axis)] = tile;
    busy *= tile > 0 ? tile : 0;
  }
  for (int size_log = 0; size_log < 4; size_log++)
    bytes += schedule->slots * versions_slot(schedule, size_log, candidate->plane[0], plane)
             << size_log;
  for (int i = 0; i < schedule->stage_count; i++)
    cost += (int64_t)candidate->run * nest_point_cost(schedule->sequence->stages.items[i].nest);
  shape.local_bytes = (int)bytes;
  if (shape.threads > limits->threads || shape.threads % limits->wave ||
      (double)busy < least_busy_share * (double)plane || bytes > limits->local_bytes ||
      bytes > 2L * shape.threads * limits->thread_local_bytes ||
      count_registers(candidate) > REGISTERS || cost > MOST_COST)
    shape.threads = 0;
  return shape;
}

static void try_planes(const struct schedule *schedule, const struct gpu_limits *limits,
                       struct gpu_shape *best, double *least) {
  bool is_row = schedule->march == 1;
  for (int run = 1; run <= (is_row ? 1 : LONGEST_RUN); run++)
    for (int64_t width = is_row ? ROW_THREADS : 32; width <= (is_row ? ROW_THREADS : 64);
         width *= 2)
      for (int64_t rows = is_row ? 1 : MOST_THREADS / width; rows; rows--) {
        struct candidate candidate = {schedule, {width, rows * run}, run};
        struct gpu_shape shape = shape_of(&candidate, limits);
        if (!shape.threads || byte_share(&candidate) > most_byte_share)
          continue;
        bool crowds = shape.local_bytes > shape.threads * limits->thread_local_bytes;
        double cost = byte_share(&candidate) * (crowds ? crowding : 1);
        if (cost < *least) {
          *least = 0.97 * cost; // so that a longer kernel has to earn its place
          *best = shape;
        }
      }
}

bool sequence_shape_plan(const struct sequence *sequence,
                         struct gpu_shape shapes[STENCIL_IMAGE_KINDS]) {
  const struct gpu_target_list *targets = &sequence->owner->options->targets;
  double least[STENCIL_IMAGE_KINDS] = {crowding, crowding, crowding};
  bool any = false;
  for (int count = 1; count <= STENCIL_MAX_STAGES; count++) {
    const struct schedule *schedule =
        may_end_at(sequence, count) ? versions_schedule(sequence, count) : NULL;
    for (unsigned i = 0, seen = 0; schedule && i < targets->count; i++) {
      enum stencil_image_kind kind = targets->items[i].kind;
      if (!(seen >> kind & 1))
        try_planes(schedule, gpu_limits_of(&targets->items[i]), &shapes[kind], &least[kind]);
      seen |= 1u << kind;
      any |= shapes[kind].threads;
    }
  }
  return any;
}

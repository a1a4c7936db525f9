// Each stage runs as early as its inputs allow, and each field is loaded as late.
#include "passes/plan/versions.h"

#include <stdlib.h>

static void raise_to(int *value, int least) {
  *value = *value > least ? *value : least;
}

static bool is_side(const struct schedule *schedule, const struct field_tap *tap) {
  return tap->offsets[0] || (schedule->march == 2 && tap->offsets[1]);
}

// How many turns a stage must lie behind the version that a tap reads, or passes on where it does
// not store.
static int delay_of(const struct schedule *schedule, const struct field_tap *tap) {
  return tap->offsets[schedule->march] + is_side(schedule, tap);
}

static void add_stage(struct schedule *schedule, int index) {
  const struct sequence_stage *stage = &schedule->sequence->stages.items[index];
  struct scheduled_stage *own = &schedule->stages[index];
  for (int field = 0; field < schedule->field_count; field++)
    own->before[field] = own->after[field] = index ? own[-1].after[field] : field;
  EACH (tap, stage->taps)
    if (own->before[tap.field] != tap.field)
      raise_to(&own->lag,
               schedule->versions.items[own->before[tap.field]].lag + delay_of(schedule, &tap));
  EACH (tap, stage->taps) {
    struct version *loaded = &schedule->versions.items[tap.field];
    if (own->before[tap.field] == tap.field && own->lag - delay_of(schedule, &tap) < loaded->lag)
      loaded->lag = own->lag - delay_of(schedule, &tap);
    if (tap.access->is_write && own->after[tap.field] == own->before[tap.field]) {
      own->after[tap.field] = schedule->versions.count;
      PUSH(stage->nest->arena, schedule->versions, {tap.field, index, .lag = own->lag});
    }
  }
}

static void widen(struct stencil_halo *halo, const struct stencil_halo *by, const int offsets[3]) {
  for (int axis = 0; axis < 3; axis++) {
    raise_to(&halo->below[axis], by->below[axis] - offsets[axis]);
    raise_to(&halo->above[axis], by->above[axis] + offsets[axis]);
  }
}

static void find_halos(struct schedule *schedule) {
  static const int here[3];
  struct version *versions = schedule->versions.items;
  for (int index = schedule->stage_count - 1; index >= 0; index--) {
    struct scheduled_stage *own = &schedule->stages[index];
    EACH (version, schedule->versions)
      if (version.stage == index)
        widen(&own->halo, &version.halo, here);
    EACH (tap, schedule->sequence->stages.items[index].taps)
      widen(&versions[own->before[tap.field]].halo, &own->halo, tap.offsets);
  }
  EACH (version, schedule->versions)
    widen(&schedule->halo, &version.halo, here);
}

static void note_read(struct schedule *schedule, int stage, const struct field_tap *tap) {
  struct version *version = &schedule->versions.items[schedule->stages[stage].before[tap->field]];
  int age = versions_age(schedule, stage, tap);
  raise_to(&version->oldest, age);
  if (!tap->offsets[0])
    raise_to(&version->oldest_in_line, age);
  if (!is_side(schedule, tap)) {
    raise_to(&version->oldest_own, age);
    return;
  }
  if (!version->newest_side)
    version->ring = schedule->rings[__builtin_ctz((unsigned)tap->access->size)]++;
  if (!version->newest_side || age < version->newest_side)
    version->newest_side = age;
  for (int axis = 0; axis < schedule->march; axis++)
    raise_to(&schedule->sides[axis], abs(tap->offsets[axis]));
}

// The first stage to touch a field, if that stores at each point and reads none of it.
static int find_overwriter(const struct schedule *schedule, int field) {
  for (int index = 0; index < schedule->stage_count; index++) {
    bool touches = false, reads = false, overwrites = false;
    EACH (tap, schedule->sequence->stages.items[index].taps)
      if (tap.field == field) {
        touches = true;
        reads |= !tap.access->is_write;
        overwrites |= tap.access->is_write && tap.access->always;
      }
    if (touches)
      return overwrites && !reads ? index : STENCIL_NONE;
  }
  return STENCIL_NONE;
}

struct schedule *versions_schedule(const struct sequence *sequence, int stages) {
  struct schedule *schedule = NEW(sequence->arena, struct schedule);
  *schedule = (struct schedule){.sequence = sequence,
                                .stage_count = stages,
                                .field_count = sequence->stages.items[stages - 1].field_count,
                                .march = sequence->axes - 1};
  for (int field = 0; field < schedule->field_count; field++) {
    PUSH(sequence->arena, schedule->versions, {field, STENCIL_NONE, .lag = INT32_MAX});
    schedule->fields[field] = (struct stencil_field){sequence->fields.items[field].is_stored,
                                                     find_overwriter(schedule, field)};
    schedule->is_any_overwritten |= schedule->fields[field].overwriter != STENCIL_NONE;
  }
  for (int index = 0; index < stages; index++)
    add_stage(schedule, index);
  find_halos(schedule);
  for (int index = 0; index < stages; index++)
    EACH (tap, sequence->stages.items[index].taps)
      note_read(schedule, index, &tap);
  for (int index = 0; index < stages; index++)
    EACH (tap, sequence->stages.items[index].taps) {
      int newest = schedule->versions.items[schedule->stages[index].before[tap.field]].newest_side;
      if (is_side(schedule, &tap))
        raise_to(&schedule->slots, versions_age(schedule, index, &tap) - newest + 2);
    }
  return schedule;
}

// Three checks, each costlier than the last and run only if that one fails: on rough views, on
// tight views, and row by row. Each is sound alone, because a view holds all of its access.
#include "rt/legality/legality.h"

#include "rt/access/inspect.h"
#include "rt/base/linked.h"
#include "rt/base/signals.h"
#include "rt/legality/allowance.h"
#include "rt/legality/by_rows.h"
#include "rt/legality/conflict.h"
#include "rt/legality/covers.h"
#include "rt/legality/key.h"
#include "rt/legality/overhangs.h"
#include "rt/legality/pivots.h"
#include "rt/legality/triangles.h"

#include <stdlib.h>
#include <string.h>

static int32_t readable(struct stencil_inspection *inspection, int64_t address, int64_t size) {
  return pages_readable(&((struct launch *)inspection)->pages, address, size);
}

size_t legality_bytes(const struct stencil_nest *nest) {
  return (size_t)nest->loop_count * sizeof(int64_t) +
         (size_t)nest->access_count * sizeof(struct view) +
         (size_t)nest->probe_count * sizeof(struct summary);
}

static size_t all_bytes(const struct stencil_nest *nest) {
  return legality_bytes(nest) + (size_t)nest->probe_count * sizeof(bool);
}

static void lay_out(struct launch *launch, void *memory) {
  launch->counts = memory;
  launch->views = (struct view *)(launch->counts + launch->nest->loop_count);
  launch->summaries = (struct summary *)(launch->views + launch->nest->access_count);
  launch->prepared = (bool *)(launch->summaries + launch->nest->probe_count);
}

static bool allocate(struct launch *launch) {
  void *memory = launch_allocate(launch, all_bytes(launch->nest));
  if (!memory)
    return launch_refuse(launch, "there is no memory to check it");
  lay_out(launch, memory);
  memset(launch->summaries, 0,
         (size_t)launch->nest->probe_count * (sizeof(struct summary) + sizeof(bool)));
  launch->inspection.words = launch->words;
  launch->inspection.readable = readable;
  return true;
}

bool legality_leave_room(struct launch *launch) {
  if (!launch_has_in_room(launch, launch->counts))
    return true;
  void *memory = malloc(all_bytes(launch->nest));
  if (memory)
    lay_out(launch, memcpy(memory, launch->counts, all_bytes(launch->nest)));
  return memory;
}

void legality_release(struct launch *launch) {
  launch_free(launch, launch->counts);
}

static bool lack_part(struct launch *launch, const char *subject) {
  return launch_refuse(launch, "the runtime that serves this library has no code for %s", subject);
}

static bool check_parts(struct launch *launch) {
  const struct stencil_nest *nest = launch->nest;
  if (nest->probe_count && !linked_inspection())
    return lack_part(launch, "tables and tests");
  if (nest->flags & STENCIL_WAVEFRONT && !linked_wavefronts())
    return lack_part(launch, "wavefronts");
  if (nest->term_bytes && !linked_serial())
    return lack_part(launch, "sums in order");
  if (nest->leeway & STENCIL_ROUNDS_OTHERWISE && !linked_leeway())
    return lack_part(launch, "reduction and approx");
  return !nest->private_count || linked_privates() || lack_part(launch, "private arrays");
}

static bool check_hazards(struct launch *launch) {
  for (int i = 0; i < launch->nest->hazard_count; i++) {
    const struct stencil_hazard *hazard = &launch->nest->hazards[i];
    struct box box = view_whole_box(launch, hazard->loop);
    if (!box_is_empty(&box) && inspect_is_ever_present(launch, hazard->probe, &box))
      return launch_refuse(launch, "%s", launch->nest->text + hazard->reason);
  }
  return true;
}

static void build_views(struct launch *launch, enum precision precision) {
  if (precision == VIEW_ROUGH && launch->nest->probe_count)
    view_summarise_terms(launch);
  for (int i = 0; i < launch->nest->access_count; i++) {
    const struct stencil_access *access = &launch->nest->accesses[i];
    struct box box = view_whole_box(launch, access->loop);
    view_build(&launch->views[i], launch, access, &box, precision);
  }
}

static bool check_subscripts(struct launch *launch) {
  for (int i = 0; i < launch->nest->access_count; i++) {
    const struct view *view = &launch->views[i];
    if (view->empty || !view_has(view, STENCIL_FITS_SIGNED | STENCIL_FITS_UNSIGNED))
      continue;
    int64_t range = (int64_t)1 << view->access->size;
    int64_t least = view_has(view, STENCIL_FITS_SIGNED) ? -range / 2 : 0;
    if (view->wild || view->low < least || view->high > least + range)
      return launch_refuse(launch, "the subscript of %s wraps around",
                           launch->nest->text + view->access->name);
  }
  return true;
}

// Fails at the first conflict, unless rows might settle it and `suspects` can note that.
static bool check_pairs(struct launch *launch, bool *suspects) {
  const struct view *views = launch->views;
  for (int a = 0; a < launch->nest->access_count; a++) {
    if (views[a].empty || !view_has(&views[a], STENCIL_WRITE))
      continue;
    for (int b = 0; b < launch->nest->access_count; b++) {
      if (!view_is_memory(&views[b]) || (b < a && view_has(&views[b], STENCIL_WRITE)) ||
          !conflict_between(launch, &views[a], &views[b]))
        continue;
      if (!suspects)
        return false;
      if (!rows_mask(launch, &views[a]) && !rows_mask(launch, &views[b]))
        return conflict_refuse(launch, &views[a], &views[b]);
      suspects[a] = suspects[b] = true;
    }
  }
  return true;
}

static bool check_covers(struct launch *launch) {
  return !launch->nest->private_count || covers_check(launch);
}

static bool check_tightly(struct launch *launch) {
  bool suspects[launch->nest->access_count + 1];
  memset(suspects, 0, sizeof suspects);
  return check_subscripts(launch) && check_covers(launch) && check_pairs(launch, suspects) &&
         (!launch->nest->probe_count || triangles_are_apart(launch, suspects) ||
          rows_check(launch, suspects));
}

static bool check_pivots(struct launch *launch) {
  return launch->nest->flags & STENCIL_MAY_PIVOT && check_subscripts(launch) &&
         (linked_pivots() ? pivots_allow(launch) : lack_part(launch, "pivots"));
}

static bool check_speculation(struct launch *launch) {
  for (int i = 0; i < launch->nest->access_count; i++) {
    if (!view_has(&launch->views[i], STENCIL_SPECULATED))
      continue;
    launch->asked_system = true;
    struct view view;
    struct box box = view_whole_box(launch, launch->nest->accesses[i].loop);
    view_build(&view, launch, &launch->nest->accesses[i], &box, VIEW_TIGHT);
    if (!view.empty && !pages_readable(&launch->pages, view.low, view.high - view.low))
      return launch_refuse(launch, "%s may not exist beyond the point that decides the result",
                           launch->nest->text + view.access->name);
  }
  return true;
}

// To list an index at every point, on one thread, costs about what the original loop does.
PART(inspection) static bool is_worth_inspecting(struct launch *launch) {
  enum { POINT_WORK = 12 };
  const struct stencil_nest *nest = launch->nest;
  for (int i = 0; launch->may_decline && i < nest->access_count; i++)
    for (int k = 0; k < nest->accesses[i].term_count; k++) {
      const struct stencil_term *term = &nest->accesses[i].terms[k];
      if (term->ranged || term->is_row || !nest->probes[term->probe].source_count)
        continue;
      struct box box = view_whole_box(launch, nest->accesses[i].loop);
      if (box_size(&box, nest->probes[term->probe].mask) > launch->work / POINT_WORK &&
          !box_is_empty(&box) && !view_summarise_quickly(launch, term->probe, &box))
        return launch_refuse(launch, "checking the subscripts of %s would take as long as the loop",
                             nest->text + nest->accesses[i].name);
    }
  return true;
}

static bool check_roughly(struct launch *launch) {
  launch->skew = 0;
  launch->reason[0] = 0;
  return check_subscripts(launch) && check_covers(launch) && check_pairs(launch, NULL);
}

// `key` is null or the launch's; if this needs one, it makes it.
static bool check_views(struct launch *launch, struct key *key) {
  bool legal = check_roughly(launch);
  if (!legal && view_forget_bounds(launch, false)) {
    if (launch->nest->probe_count && !is_worth_inspecting(launch))
      return false;
    build_views(launch, VIEW_ROUGH);
    legal = check_roughly(launch);
  }
  if (!legal) {
    launch->skew = 0;
    launch->reason[0] = 0;
    if (!key->words) {
      *key = key_make(launch);
      if (key_recall(launch, key, &legal))
        return legal;
    }
    signals_hold();
    legal = overhangs_cut(launch) && check_roughly(launch);
  }
  if (!legal) {
    launch->skew = 0;
    launch->reason[0] = 0;
    build_views(launch, VIEW_TIGHT);
    legal = check_tightly(launch) || check_pivots(launch);
  }
  if (launch_spend(launch, 0))
    key_store(launch, key, legal);
  return legal;
}

void legality_tighten(struct launch *launch) {
  signals_hold();
  if (!launch->is_tight && launch->nest->probe_count)
    build_views(launch, VIEW_TIGHT);
  launch->is_tight = true;
}

// The pages may have changed since any earlier check.
static bool finish(struct launch *launch, enum precision precision) {
  if (!check_speculation(launch))
    return false;
  if (precision == VIEW_TIGHT)
    legality_tighten(launch);
  return true;
}

bool legality_adopt(struct launch *launch, const int64_t *checked, enum precision precision) {
  if (!allocate(launch))
    return false;
  memcpy(launch->counts, checked, legality_bytes(launch->nest));
  return finish(launch, precision);
}

bool legality_check(struct launch *launch, enum precision precision) {
  if (!check_parts(launch) || !allocate(launch))
    return false;
  struct key key = {0};
  if (launch->nest->probe_count && key_is_cheap(launch->nest))
    key = key_make(launch);
  bool legal = true, known = key.words && key_recall(launch, &key, &legal);
  legal = legal && view_count_loops(launch);
  if (launch->nest->probe_count && !known)
    allowance_grant(launch);
  legal = legal && (known || ((!launch->nest->probe_count || is_worth_inspecting(launch)) &&
                              check_hazards(launch)));
  if (legal)
    build_views(launch, VIEW_ROUGH);
  if (legal && !known)
    legal = check_views(launch, &key);
  launch_free(launch, key.words);
  return !(launch->allowance && allowance_was_exceeded(launch)) && legal &&
         finish(launch, precision);
}

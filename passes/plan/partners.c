#include "passes/plan/partners.h"

#include "passes/plan/blocks.h"
#include "passes/plan/lanes.h"
#include "passes/plan/shortcuts.h"
#include "targets/cpu/cpu.h"

#include <stdlib.h>

// Where an access lies in its array at the first point, but for what all of its nest share.
struct place {
  const char *name; // null if it is not known
  struct pair_tap offsets;
};

static const struct form *from_base(struct nest *nest, const struct access *access) {
  return access->array->base && !access->array->has_rows
             ? form_add(&nest->forms, access->split.origin, -1,
                        form_of(&nest->forms, access->array->base, NULL))
             : access->split.origin;
}

// From the start of its array; or, if `shared` is not null, from where that lies in its own.
static bool find_offsets(struct nest *nest, const struct access *access,
                         const struct access *shared, struct pair_tap *tap) {
  struct forms *forms = &nest->forms;
  const struct access *table = blocks_table_of(nest, access), *rows = table ? table : access;
  const struct access *other = shared && table ? blocks_table_of(nest, shared) : shared;
  const struct form *stride = rows->split.strides[nest->plan->order[0]];
  const struct form *down = from_base(nest, rows), *across = from_base(nest, access);
  if (other) {
    down = form_add(forms, down, -1, from_base(nest, other));
    across = form_add(forms, across, -1, from_base(nest, shared));
  }
  for (tap->rows = -STENCIL_PAIR_REACH; stride && tap->rows <= STENCIL_PAIR_REACH; tap->rows++) {
    const struct form *rest = form_add(forms, down, -tap->rows, stride);
    if (table && !is_zero(rest))
      continue;
    rest = table ? across : rest;
    if (form_is_constant(rest) && pairs_find_columns(access, form_constant_part(rest), tap))
      return true;
  }
  return false;
}

// What comes before the subscripts, as in u[i][j], U(i, j) or AT(u, i, j).
static const char *name_of(const struct nest *nest, const struct access *access,
                           const char *stops) {
  const char *text = spell_access(nest, access->instruction);
  return arena_print(nest->arena, "%.*s", (int)strcspn(text, stops), text);
}

// Null if two arrays have one name.
static struct place *find_places(struct nest *nest, const char *stops) {
  struct place *places = NEW_ARRAY(nest->arena, struct place, nest->accesses.count);
  const struct access *shared = nest->plan->blocks->store;
  if (find_offsets(nest, shared, NULL, &(struct pair_tap){0}))
    shared = NULL;
  EACH (access, nest->accesses) {
    struct place *place = &places[access_at];
    if (!lanes_of(nest, access)->step || !find_offsets(nest, access, shared, &place->offsets))
      continue;
    place->name = name_of(nest, access, stops);
    for (int other = 0; other < access_at; other++)
      if (places[other].name && !strcmp(places[other].name, place->name) &&
          nest->accesses.items[other]->array != access->array)
        return NULL;
  }
  return places;
}

// Each two accesses that seem to meet. Only those through which a value flows have a store.
static struct pairs *find_meetings(struct nest *first, struct nest *second, const char *stops) {
  const struct place *early = find_places(first, stops), *late = find_places(second, stops);
  if (!early || !late)
    return NULL;
  struct pairs *all = NEW(first->arena, struct pairs);
  EACH (b, second->accesses)
    EACH (a, first->accesses) {
      struct place from = early[a_at], to = late[b_at];
      if ((a->is_write || b->is_write) && from.name && to.name && !strcmp(from.name, to.name))
        PUSH(first->arena, all->taps,
             {b, b->is_write || a->type != b->type ? NULL : a, to.offsets.rows - from.offsets.rows,
              to.offsets.columns - from.offsets.columns});
    }
  return all;
}

// The taps in this column need no shuffle.
static int commonest_column(const struct pairs *all) {
  int best = 0, most = 0;
  EACH (tap, all->taps) {
    int count = 0;
    EACH (other, all->taps)
      count += other.store && other.columns == tap.columns;
    if (count > most)
      best = tap.columns, most = count;
  }
  return best;
}

static bool may_join(struct nest *nest) {
  return pairs_suit(nest) && !shortcuts_is_copy(nest) && !nest->plan->follows;
}

void partners_plan(struct nest *first, struct nest *second) {
  if (!may_join(first) || !may_join(second) || !cpu_hosts_agree(first->host, second->host) ||
      first->plan->blocks->store->size != second->plan->blocks->store->size)
    return;
  if (first->host != second->host && (first->plan->pairs || second->plan->pairs))
    return;
  struct pairs *all = find_meetings(first, second, "[(");
  if (!all && !(all = find_meetings(first, second, "[,")))
    return;
  int rows = INT32_MIN, columns = commonest_column(all);
  EACH (tap, all->taps)
    rows = tap.rows > rows ? tap.rows : rows;
  struct pairs *pairs = NEW(first->arena, struct pairs);
  pairs->second = second;
  EACH (tap, all->taps) {
    if (abs(tap.columns - columns) > STENCIL_PAIR_REACH || rows - tap.rows > STENCIL_PAIR_REACH)
      return;
    if (tap.store &&
        !(pairs->taps.count && pairs->taps.items[pairs->taps.count - 1].load == tap.load))
      PUSH(first->arena, pairs->taps,
           {tap.load, tap.store, tap.rows - rows, tap.columns - columns});
  }
  if (!pairs->taps.count)
    return;
  first->plan->pairs = second->plan->follows = pairs;
  second->plan->pairs = NULL;
}

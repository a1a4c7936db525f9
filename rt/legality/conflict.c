#include "rt/legality/conflict.h"

#include "rt/access/overlap.h"
#include "rt/legality/covers.h"

enum { MAX_SKEW = 8 };

static bool has_computed_subscript(const struct view *view) {
  for (int i = 0; i < view->access->term_count; i++)
    if (!view->access->terms[i].is_row)
      return true;
  return false;
}

static int common_loop(const struct stencil_loop *loops, int a, int b) {
  while (a != b) {
    if (a > b)
      a = loops[a].parent;
    else
      b = loops[b].parent;
  }
  return a;
}

// The promise is not believed of a call in place, which is how programs break it.
static bool is_kept_apart(const struct launch *launch, const struct view *read,
                          const struct view *write) {
  if (!view_has(read, STENCIL_APART) || view_has(write, STENCIL_CELL))
    return false;
  if (read->access->origin == STENCIL_NONE)
    return true;
  int64_t start = launch->words[read->access->origin], origin = write->access->origin;
  return start >= write->high ||
         start < (origin == STENCIL_NONE ? write->low : min64(write->low, launch->words[origin]));
}

bool conflict_between(struct launch *launch, const struct view *a, const struct view *b) {
  const struct stencil_nest *nest = launch->nest;
  int flags = a->access->flags | b->access->flags;
  if (!(flags & STENCIL_WRITE) || (a == b && (flags & STENCIL_CELL)) ||
      is_kept_apart(launch, b, a) || (a != b && !overlap_anywhere(a, b)))
    return false;
  if ((flags & (STENCIL_CELL | STENCIL_FROZEN)) ||
      (a->access != b->access && view_has(a, STENCIL_DISTINCT) && view_has(b, STENCIL_DISTINCT)))
    return true;

  bool same_array = a->access->array == b->access->array;
  bool is_private =
      covers_find_private(nest, a->access->array) || covers_find_private(nest, b->access->array);
  if (is_private && !same_array)
    return true;
  if (same_array && (flags & STENCIL_INDEPENDENT) &&
      (has_computed_subscript(a) || has_computed_subscript(b)))
    return false;

  // The points of the band do not share a private array.
  int outermost = is_private ? (int)nest->band : 0;
  for (int loop = common_loop(nest->loops, a->access->loop, b->access->loop); loop >= outermost;
       loop = nest->loops[loop].parent)
    if (nest->loops[loop].parallel && overlap_across(a, b, nest->loops[loop].depth))
      return true;

  if (!(nest->flags & STENCIL_WAVEFRONT))
    return false;
  if (a->box.depth < 2 || b->box.depth < 2)
    return true;
  // An order that a skew keeps, a larger one keeps too.
  for (int64_t skew = launch->skew; skew <= MAX_SKEW; skew++)
    if (!overlap_against_wavefront(a, b, skew)) {
      launch->skew = skew;
      return false;
    }
  return true;
}

bool conflict_refuse(struct launch *launch, const struct view *a, const struct view *b) {
  if (!view_has(a, STENCIL_WRITE))
    return conflict_refuse(launch, b, a);
  const char *text = launch->nest->text;
  if (a->access == b->access)
    return launch_refuse(launch, "the writes to %s overlap between iterations",
                         text + a->access->name);
  return launch_refuse(launch, "the write to %s may overlap the %s %s", text + a->access->name,
                       view_has(b, STENCIL_WRITE) ? "write to" : "read of", text + b->access->name);
}

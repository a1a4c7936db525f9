// The *zone* is the points of the sweep's box that the next boxes copy. The rest of the box runs
// first, while all is as it was. In the zone, a row takes the shortcut unless a later block of rows
// still has to read what that would overwrite. The copies then do what is left.
#include "rt/queue/shortcuts.h"

#include "rt/queue/copy_back.h"
#include "rt/queue/rectangle.h"

#include <string.h>

enum { BLOCK = STENCIL_SHORTCUT_ROWS, ROWS_AT_ONCE = 8 * BLOCK, FEWEST_VECTORS = 4 };

static void run_plainly(const struct held *box) {
  int64_t fold = box->route ? box->route->fold : 0;
  if (!fold) {
    entry_run_box(*box->entry, box->first, box->end, no_shifts);
    return;
  }
  int64_t rows = box->end[1] - box->first[1] == fold ? box->end[0] - box->first[0] : 1;
  for (int64_t row = box->first[0]; row < box->end[0]; row += rows)
    entry_run_box(*box->entry, &(int64_t){row * fold + box->first[1]},
                  &(int64_t){(row + rows - 1) * fold + box->end[1]}, no_shifts);
}

static bool is_direct(const struct copy_back *plan, struct rectangle zone, int64_t row) {
  return row < zone.bottom && (row - zone.top) % BLOCK + plan->lag < BLOCK && !plan->is_barred[row];
}

// Returns the box that copies some of the zone by this route, and narrows the zone to it; or null.
static const struct held *find_copy(const struct shortcuts *held, int index,
                                    struct rectangle *zone) {
  struct entry *const *sweep = held->boxes->entry;
  const struct route *route = &(*sweep)->copy_back->routes[index];
  int64_t scale = (*sweep)->copy_back->size / route->size;
  for (const struct held *box = held->boxes + 1; box < held->boxes + held->count; box++) {
    if (box->entry != sweep + (*sweep)->copies[index] || !box->route)
      continue;
    struct rectangle own = rectangle_of(route->rows, box->first, box->end);
    own = (struct rectangle){max64(zone->top, own.top - route->top),
                             min64(zone->bottom, own.bottom - route->top),
                             max64(zone->left, divide_up(max64(own.left - route->left, 0), scale)),
                             min64(zone->right, (own.right - route->left) / scale)};
    if (!rectangle_is_empty(own)) {
      *zone = own;
      return box;
    }
  }
  return NULL;
}

// Narrows the zone to the rows of whole blocks.
static void run_sweep(const struct held *box, struct rectangle *zone) {
  const struct entry *entry = *box->entry;
  const struct copy_back *plan = entry->copy_back;
  struct rectangle whole = rectangle_of((int)entry->launch->nest->order[0], box->first, box->end);
  struct rectangle blocks = *zone;
  blocks.bottom = zone->top + BLOCK * min64((whole.bottom - zone->top) / BLOCK,
                                            divide_up(zone->bottom - zone->top, BLOCK));
  zone->bottom = min64(zone->bottom, blocks.bottom);
  rectangle_run_beside(entry, whole, blocks, false);
  rectangle_run_beside(entry, whole, blocks, true);
  for (struct rectangle part = blocks; part.top < blocks.bottom; part.top = part.bottom) {
    int64_t table[ROWS_AT_ONCE][STENCIL_MAX_SHORTCUTS];
    part.bottom = min64(part.top + ROWS_AT_ONCE, blocks.bottom);
    for (int64_t row = part.top; row < part.bottom; row++)
      for (int i = 0; i < plan->variant->tap_count; i++)
        table[row - part.top][i] =
            plan->routes[i].starts[entry->copies[i] && is_direct(plan, *zone, row)][row];
    rectangle_run(entry, plan->variant->kernel, *table, part);
  }
}

static void copy_bytes(const struct route *route, int64_t row, int64_t first, int64_t end) {
  if (first < end)
    memcpy(pointer_to(route->starts[TO][row] + first), pointer_to(route->starts[FROM][row] + first),
           (size_t)(end - first));
}

static void run_copy(const struct held *box, const struct held *const *copies,
                     const struct copy_back *plan, struct rectangle zone) {
  int rows = box->route->rows;
  struct held above = *box, below = *box;
  above.end[rows] = box->route->top + zone.top;
  below.first[rows] = box->route->top + zone.bottom;
  if (above.first[rows] < above.end[rows])
    run_plainly(&above);
  for (int i = 0; i < plan->variant->tap_count; i++) {
    const struct route *route = &plan->routes[i];
    int64_t first = (box->first[1 - rows] - route->left) * route->size;
    int64_t end = (box->end[1 - rows] - route->left) * route->size;
    for (int64_t row = zone.top; copies[i] == box && row < zone.bottom; row++)
      if (is_direct(plan, zone, row)) {
        copy_bytes(route, row, first, zone.left * plan->size);
        copy_bytes(route, row, zone.right * plan->size, end);
      } else {
        copy_bytes(route, row, first, end);
      }
  }
  if (below.first[rows] < below.end[rows])
    run_plainly(&below);
}

static void run_all(struct shortcuts *held) {
  const struct held *sweep = held->boxes, *copies[STENCIL_MAX_SHORTCUTS] = {0};
  const struct entry *entry = *sweep->entry;
  const struct copy_back *plan = entry->copy_back;
  struct rectangle zone =
      rectangle_of((int)entry->launch->nest->order[0], sweep->first, sweep->end);
  zone.left = max64(zone.left, plan->left);
  zone.right = min64(zone.right, plan->right);
  bool suits = true;
  for (int i = 0; suits && i < plan->variant->tap_count; i++)
    suits = !entry->copies[i] || (copies[i] = find_copy(held, i, &zone));
  suits &= zone.right - zone.left >= FEWEST_VECTORS * plan->variant->lanes &&
           zone.bottom - zone.top + plan->lag >= BLOCK;
  for (const struct held *box = sweep; box < sweep + held->count; box++) {
    bool is_copy = false;
    for (int i = 0; i < plan->variant->tap_count; i++)
      is_copy |= copies[i] == box;
    if (suits && box == sweep)
      run_sweep(box, &zone);
    else if (suits && is_copy)
      run_copy(box, copies, plan, zone);
    else
      run_plainly(box);
  }
  held->count = 0;
}

// Makes rows and columns of a flat box again. Returns whether it has joined the one before.
static bool fold_up(struct held *box) {
  int64_t fold = box->route->fold, first = box->first[0], end = box->end[0];
  int64_t row = first / fold, last = (end - 1) / fold;
  if (row != last && (first % fold || end % fold)) {
    box->route = NULL;
    return false;
  }
  box->first[0] = row, box->first[1] = first % fold;
  box->end[0] = last + 1, box->end[1] = end - last * fold;
  struct held *before = box - 1;
  if (before->entry != box->entry || !before->route || before->end[0] != row ||
      before->first[1] != box->first[1] || before->end[1] != box->end[1])
    return false;
  before->end[0] = box->end[0];
  return true;
}

// Whether it lies between the last box and the sweep's last copy.
static bool continues(const struct shortcuts *held, struct entry *const *entry) {
  struct entry *const *sweep = held->boxes->entry;
  bool has_later_copy = false;
  for (int i = 0; entry && i < STENCIL_MAX_SHORTCUTS; i++)
    has_later_copy |= entry - sweep <= (*sweep)->copies[i];
  return has_later_copy && entry > sweep && entry >= held->boxes[held->count - 1].entry &&
         held->count < MOST_HELD;
}

bool shortcuts_take(struct shortcuts *held, struct entry *const *entry, const int64_t *first,
                    const int64_t *end) {
  if (held->count && (!continues(held, entry) || (*entry)->copy_back))
    run_all(held);
  if (!held->count && !(entry && (*entry)->copy_back))
    return false;
  struct held *box = &held->boxes[held->count];
  box->entry = entry;
  box->route = NULL;
  for (int depth = 0; depth < (*entry)->link.band; depth++)
    box->first[depth] = first[depth], box->end[depth] = end[depth];
  struct entry *const *sweep = held->boxes->entry;
  for (int i = 0; held->count && i < STENCIL_MAX_SHORTCUTS; i++)
    if (entry - sweep == (*sweep)->copies[i])
      box->route = &(*sweep)->copy_back->routes[i];
  held->count += !(box->route && box->route->fold && fold_up(box));
  return true;
}

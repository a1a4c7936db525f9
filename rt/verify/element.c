#include "rt/verify/element.h"

#include "rt/access/inspect.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const struct format {
  int size, exponent_bits, fraction_bits, digits;
} formats[STENCIL_UNSPECIFIED + 1] = {
    [STENCIL_HALF] = {2, 5, 10, 5},        [STENCIL_BFLOAT] = {2, 8, 7, 4},
    [STENCIL_FLOAT] = {4, 8, 23, 9},       [STENCIL_DOUBLE] = {8, 11, 52, 17},
    [STENCIL_EXTENDED] = {10, 15, 63, 21}, [STENCIL_QUAD] = {16, 15, 112, 21}};

static int64_t modulo(int64_t a, int64_t b) {
  return (a % b + b) % b;
}

// How far a byte lies after the start of an access of the view.
static int64_t offset_in(const struct view *view, int64_t address) {
  int64_t period = 0, size = view->access->size;
  for (int depth = 0; depth < view->box.depth; depth++)
    period = gcd64(abs64(view->strides[depth]), period);
  for (int i = 0; i < view->spread_count; i++)
    period = gcd64(abs64(view->spreads[i].stride), period);
  if (period == 0)
    return address - view->base;
  // Rows may start anywhere, but are aligned.
  return period < size ? address % (size == 10 ? 16 : size) : modulo(address - view->base, period);
}

struct element element_in(const struct view *view, int64_t address, struct range range) {
  const struct stencil_access *access = view->access;
  int64_t size = formats[access->type].size ? formats[access->type].size : access->size;
  int64_t offset = offset_in(view, address), start = address - offset % size;
  if (offset < 0 || offset >= access->size || start < range.low || start + size > range.high)
    return (struct element){view, address, 1, STENCIL_INTEGER};
  return (struct element){view, start, size, access->type};
}

struct element element_written(const struct launch *launch, int64_t address, struct range range) {
  const struct view *found = launch->views;
  for (const struct view *view = launch->views; view < launch->views + launch->nest->access_count;
       view++)
    if (!view->empty && view_has(view, STENCIL_WRITE) && view->low <= address &&
        address < view->high) {
      found = view;
      if (offset_in(view, address) < view->access->size)
        break;
    }
  return element_in(found, address, range);
}

static long double power_of_two(int exponent) {
  long double power = 1, factor = exponent < 0 ? 0.5L : 2;
  for (int64_t left = abs64(exponent); left; left /= 2) {
    power *= left % 2 ? factor : 1;
    factor *= left > 1 ? factor : 1;
  }
  return power;
}

// By hand, since a conversion of the rarer types would need a library.
long double element_value(struct element element, const void *bytes) {
  const struct format *format = &formats[element.type];
  unsigned __int128 bits = 0;
  memcpy(&bits, bytes, (size_t)min64(element.size, sizeof bits));
  if (!format->size) {
    int unused = 64 - 8 * (int)min64(element.size, sizeof(int64_t));
    return (long double)((int64_t)((uint64_t)bits << unused) >> unused);
  }
  int sign_at = 8 * format->size - 1, most = (1 << format->exponent_bits) - 1;
  int exponent = (int)(bits >> (sign_at - format->exponent_bits)) & most;
  uint64_t fraction = (uint64_t)(bits << (128 - format->fraction_bits) >> 65);
  long double size = fraction ? __builtin_nanl("") : __builtin_infl();
  if (exponent < most)
    size = ((exponent != 0) + (long double)fraction * 0x1p-63L) *
           power_of_two((int)max64(exponent, 1) - most / 2);
  return bits >> sign_at & 1 ? -size : size;
}

long double element_epsilon(struct element element) {
  const struct format *format = &formats[element.type];
  return format->size ? power_of_two(-(int)min64(format->fraction_bits, 63)) : 0;
}

const char *element_print(struct element element, const void *bytes, char text[ELEMENT_TEXT]) {
  long double value = element_value(element, bytes);
  // Only the user knows whether an integer has a sign.
  if (!formats[element.type].size && value < 0 && element.size <= 8)
    snprintf(text, ELEMENT_TEXT, "%.0Lf (unsigned %.0Lf)", value,
             value + power_of_two(8 * (int)element.size));
  else
    snprintf(text, ELEMENT_TEXT, "%.*Lg",
             formats[element.type].size ? formats[element.type].digits : 21, value);
  return text;
}

// `access` is as the user wrote it, in quotes. `row` is put before the array's name.
static void write_place(const char *access, const char *row, int64_t origin, struct element element,
                        char place[ELEMENT_PLACE]) {
  const char *bracket = strchr(access, '['), *end = access + strlen(access);
  bool is_whole = !bracket || end[-2] == ']'; // and no member of a struct
  int64_t size = !is_whole ? 1 : element.type == STENCIL_EXTENDED ? 16 : element.size;
  int used = origin ? snprintf(place, ELEMENT_PLACE, "%s %" PRId64, is_whole ? "element" : "byte",
                               (element.address - origin) / size)
                    : snprintf(place, ELEMENT_PLACE, "address %#" PRIx64, element.address);
  snprintf(place + used, ELEMENT_PLACE - (size_t)used, " of %s%.*s%s", row,
           (int)((bracket ? bracket : end) - access), access, bracket ? "'" : "");
}

void element_name(const char *access, int64_t origin, struct element element,
                  char place[ELEMENT_PLACE]) {
  write_place(access, "", origin, element, place);
}

// Returns the start of the row that has this address, and leaves the counters of a point in it.
static int64_t find_row(struct launch *launch, const struct view *view,
                        const struct stencil_term *term, int64_t address, int64_t *counters) {
  int64_t best = 0, point[STENCIL_MAX_DEPTH] = {0};
  box_first_point(&view->box, point);
  do {
    int64_t row;
    memcpy(launch->inspection.counters, point, sizeof point);
    launch->nest->inspect(&launch->inspection, term->probe, 1, &row);
    if (best < row && row <= address) {
      best = row;
      memcpy(counters, point, sizeof point);
    }
  } while (box_next_point(&view->box, launch->nest->probes[term->probe].mask, point));
  return best;
}

// The row's index in its table, or none.
static int64_t number_row(const struct launch *launch, const struct stencil_probe *probe,
                          const int64_t *counters) {
  const struct view *table = &launch->views[launch->nest->sources[probe->first_source]];
  if (probe->source_count != 1 || table->access->origin == STENCIL_NONE || table->spread_count)
    return STENCIL_NONE;
  int64_t offset = table->base - launch->words[table->access->origin];
  for (int depth = 0; depth < table->box.depth; depth++)
    offset += table->strides[depth] * counters[depth];
  return offset / (int64_t)sizeof(void *);
}

enum { ROW_TEXT = 48 };

// Returns where the element's row starts, or zero if it is in none.
PART(inspection)
static int64_t name_row(struct launch *launch, const struct element *element, char row[ROW_TEXT]) {
  const struct stencil_access *access = element->view->access;
  int64_t origin = 0;
  for (const struct stencil_term *term = access->terms;
       !origin && term < access->terms + access->term_count; term++) {
    if (!term->is_row || term->probe == STENCIL_NONE)
      continue;
    const struct stencil_probe *probe = &launch->nest->probes[term->probe];
    int64_t counters[STENCIL_MAX_DEPTH] = {0};
    origin = find_row(launch, element->view, term, element->address, counters);
    int64_t number = probe->source_count ? number_row(launch, probe, counters) : STENCIL_NONE;
    snprintf(row, ROW_TEXT, number < 0 ? "a row of " : "row %" PRId64 " of ", number);
  }
  return origin;
}

void element_locate(struct launch *launch, struct element element, char place[ELEMENT_PLACE]) {
  const struct stencil_access *access = element.view->access;
  const char *name = launch->nest->text + access->name;
  char row[ROW_TEXT] = "";
  int64_t origin = access->origin == STENCIL_NONE ? name_row(launch, &element, row)
                                                  : launch->words[access->origin];
  if (view_has(element.view, STENCIL_CELL))
    snprintf(place, ELEMENT_PLACE, "%s", name);
  else
    write_place(name, row, origin, element, place);
}

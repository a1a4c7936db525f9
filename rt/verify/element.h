// The values that STENCIL_CHECK compares, and the words for them.
#ifndef STENCIL_RT_VERIFY_ELEMENT_H
#define STENCIL_RT_VERIFY_ELEMENT_H

#include "rt/access/view.h"
#include "rt/base/ranges.h"

enum { ELEMENT_TEXT = 64, ELEMENT_PLACE = 400 };

struct element {
  const struct view *view; // that writes it; null for a scalar result
  int64_t address, size;
  enum stencil_type type;
};

// The element of an access that has this byte. It is that byte alone if it would leave `range`.
struct element element_in(const struct view *view, int64_t address, struct range range);
// The same, of whichever write of the launch has the byte.
struct element element_written(const struct launch *launch, int64_t address, struct range range);

long double element_value(struct element element, const void *bytes);
// The gap between one and the next number. Zero for an integer.
long double element_epsilon(struct element element);
const char *element_print(struct element element, const void *bytes, char text[ELEMENT_TEXT]);

// As "element 7 of 'u'", where `origin` is the array's address, or zero if that is unknown.
void element_name(const char *access, int64_t origin, struct element element,
                  char place[ELEMENT_PLACE]);
// The same for an element of a launch, which may be in a row of a table or a cell.
void element_locate(struct launch *launch, struct element element, char place[ELEMENT_PLACE]);

#endif

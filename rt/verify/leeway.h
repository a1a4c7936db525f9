// Decides whether two values differ by more than the promise allows.
#ifndef STENCIL_RT_VERIFY_LEEWAY_H
#define STENCIL_RT_VERIFY_LEEWAY_H

#include "rt/verify/snapshot.h"

// Starts with only its launch.
struct leeway {
  const struct launch *launch;
  long double largest; // of the values that differ
  long double terms;   // the size of a reduction's terms, all together
};

bool leeway_allows(struct leeway *leeway, struct element element, const void *a, const void *b);

// Goes on to the first difference that is not allowed.
bool leeway_find_excess(struct differences *differences);

#endif

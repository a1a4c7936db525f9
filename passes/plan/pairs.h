// Plans a *pair*: two steps of one sweep in one pass, where the second takes what the first has
// stored from registers. It guesses which store feeds which loads, and the runtime checks that.
#ifndef STENCIL_PASSES_PLAN_PAIRS_H
#define STENCIL_PASSES_PLAN_PAIRS_H

#include "passes/plan/plan.h"

// A load of the second step reads what `store` has written in the first, so many points away.
struct pair_tap {
  const struct access *load, *store;
  int rows, columns;
};

struct pairs {
  LIST(struct pair_tap) taps;
  int lag;             // in rows
  struct nest *second; // the same nest, or one of partners.h

  // What the first leaves for a partner, which is built later.
  struct words *words;    // that the pair's kernel needs of the second
  const int *entries;     // of the first's accesses, in its descriptor
  LLVMValueRef tap_table; // to be filled in
};

// Whether it could be either half of a pair. Needs the blocks.
bool pairs_suit(struct nest *nest);

// Whether so many bytes are a few elements of an access. It sets the tap's columns to those.
bool pairs_find_columns(const struct access *access, int64_t bytes, struct pair_tap *tap);

// Needs the blocks. Null if the nest is unlikely to feed itself, or would not gain.
struct pairs *pairs_plan(struct nest *nest);

// The rows that each step takes at once; or zero if such vectors would not gain.
int pairs_rows(const struct nest *nest, int vector_bytes);

#endif

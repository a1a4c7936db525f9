// Plans the commonest kind of row: floats or doubles side by side, and no test that differs between
// its points. Its stores are aligned, and several rows run together as a *block* if they load the
// same elements.
#ifndef STENCIL_PASSES_PLAN_BLOCKS_H
#define STENCIL_PASSES_PLAN_BLOCKS_H

#include "passes/plan/widening.h"

enum { BLOCK_ROWS = 2 };

// A load may take its elements from the vectors of its *leader*, which loads the same ones some
// points earlier.
struct neighbour {
  const struct access *leader; // itself for a leader; null if it is loaded on its own
  int distance;                // in points
  const struct access *last;   // of a leader: the one at the greatest distance
};

struct blocks {
  const struct widening *widening;
  const struct access *store; // that is aligned
  int joined;       // the place in the order of the loop whose rows join into blocks, or none
  bool may_overlap; // the vectors of a row, unless a load follows a store to its address
  int streams;      // rows that it walks along
  bool prefetches;  // the processor would lose track of its rows
  struct neighbour *neighbours; // by access
};

// Needs the lanes, and may freeze loads. Null for any other kind of row.
struct blocks *blocks_plan(struct nest *nest);

bool blocks_joins(const struct nest *nest, int vector_bytes);

// Whether its points may run in any order, whatever the addresses.
bool blocks_are_independent(struct nest *nest);

// Whether it has blocks in a band of two, with no test at all and one size of element.
bool blocks_are_whole(struct nest *nest);

// Whether a point might load what it has stored.
bool blocks_may_follow(struct nest *nest, const struct access *store, const struct access *load);

// No load follows a store from this access on, so those can be made last. `are_apart` says that no
// two stores meet, not even at one point.
int blocks_find_first_late(struct nest *nest, bool are_apart);

// The load of a regular access's row, or null if it has no table.
const struct access *blocks_table_of(const struct nest *nest, const struct access *access);

// How many bytes one regular access lies after another, when it is so many rows further on in the
// loop at this place of the order.
enum { BLOCKS_APART = INT32_MIN };
int64_t blocks_bytes_after(struct nest *nest, int place, const struct access *later, int rows,
                           const struct access *earlier);

// The load that has the same element as this one, for the row before in a block; or null. Since the
// points are independent, neither of the two writes that element.
const struct access *blocks_find_twin(struct nest *nest, const struct access *load);

// How many points after a leader, which is so many rows further on in a block, a load has the same
// element; or none if the leader's vectors do not hold that.
int blocks_find_distance(struct nest *nest, const struct access *leader, int rows,
                         const struct access *load);

#endif

// Guesses which launches a time loop makes, and on which arrays, by running its host code for a few
// steps on made-up values.
#ifndef STENCIL_PASSES_PLAN_STEP_WALK_H
#define STENCIL_PASSES_PLAN_STEP_WALK_H

#include "passes/describe/made_up.h"

enum { WALKED_STEPS = 8 };

// The module's host code.
struct host_code {
  struct map nests;   // by their host's header
  struct map callees; // by call: the copy that will stand in for the function
};

struct walked_launch {
  int step;
  struct sample *sample; // of the nest, with its inputs and cells given
};

// An access of host code.
struct walked_access {
  int step;
  uint64_t address;
  bool is_block; // a memcpy or a memset
};

struct walk {
  LIST(struct walked_launch) launches;
  LIST(struct walked_access) accesses;
};

// `loop` is one that stays on the host. The walk is empty if it cannot be followed.
struct walk step_walk(const struct nest *loop, const struct host_code *code);

// The pointer that an address holds if nothing has stored to it. A table has evenly spaced rows.
static inline uint64_t step_walk_pointer_at(uint64_t address) {
  return address * ((1 << 27) + 1);
}

#endif

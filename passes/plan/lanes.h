// Plans how the points of a row fill the lanes of a CPU's vectors. Where a row has a border, all of
// this is about its interior.
#ifndef STENCIL_PASSES_PLAN_LANES_H
#define STENCIL_PASSES_PLAN_LANES_H

#include "passes/plan/plan.h"

// What becomes of an access.
struct lane_access {
  bool has_step; // its address is a line along the row
  int64_t step;  // in bytes
  bool is_dead;  // a presumed test keeps it from happening
  bool is_flat;  // it belongs to the first channel
  // A load that cannot fault is made early, together with this one and `offset` bytes from it.
  const struct access *beside;
  int64_t offset;
  bool only_inside; // that is known only within the interior
};

struct lanes {
  struct lane_access *accesses; // by their index
  // A point is this many elements that are treated alike, so a row is one flat run of them; or 1.
  int channels;
  int bytes;         // of a vector that each lane takes, or zero to let LLVM choose
  bool may_redo;     // doing a point twice changes nothing, unless its loads meet its stores
  bool stays_scalar; // its look-ups would cost more in vectors than the rest could gain
  const struct widening *widening; // or null, to leave the row to LLVM's vectoriser
  bool needs_short_steps;          // widening pays only if those known at run time turn out so
  const char *why_not_widened;     // or null
};

// A flat row needs this many points.
enum { FEWEST_FLAT = 3 };

// Needs the borders, and may add to their presumptions.
void lanes_plan(struct nest *nest);

// Whether a loop's own code loads a run of narrow integers, as from a row of a block of pixels,
// that the loop at `depth` does not just slide along. LLVM makes vectors of that within one
// iteration.
bool lanes_has_long_run(struct nest *nest, const struct loop *loop, int depth);

// As `lanes` in struct stencil_nest.
int lanes_fewest_in_piece(const struct nest *nest);

// For a remark, once a kernel has turned out to have no vectors.
const char *lanes_why_scalar(struct nest *nest);

const struct lane_access *lanes_of(const struct nest *nest, const struct access *access);

// Whether it divides 32-bit integers by a variable, which vectors can do only as floating numbers.
// That raises the inexact flag. The runtime hides it, if the nest has no floating arithmetic of its
// own. Otherwise the integers stay, if the file reads the flags.
bool lanes_is_quotient(LLVMValueRef value);

#endif

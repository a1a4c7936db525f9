// Finds what makes a row's points differ only near its ends: clamped, wrapped and mirrored
// subscripts, and tests of the position. Between the places where these change, a subscript is a
// line in the counter and a test is constant, so that the points vectorise.
#ifndef STENCIL_PASSES_PLAN_BORDERS_H
#define STENCIL_PASSES_PLAN_BORDERS_H

#include "passes/describe/made_up.h"
#include "passes/plan/plan.h"

// A stretch of a row ends before a - b, which rises by `slope` a point, reaches `threshold`. Either
// may be null, for zero.
struct stop {
  LLVMValueRef a, b;
  bool is_signed;
  int64_t slope, threshold;
  bool wraps; // `a` stands for its remainder by `b`
};

// What must hold at a stretch's first point for it to be interior.
struct presumption {
  enum {
    PRESUME_TRUTH,    // `a` is `detail`
    PRESUME_ORDER,    // the predicate `detail` holds between `a` and `b`, or zero
    PRESUME_EDGE,     // the phi `a` takes its operand `detail`
    PRESUME_MODERATE, // `a`, which is signed if `detail` says so, needs at most 62 bits
    PRESUME_LOW_BITS  // `a` is one less than a power of two
  } kind;
  LLVMValueRef a, b;
  int detail;
};

// Within the interior, a value is the one at the first point plus `slope` for each point since.
struct line {
  LLVMValueRef value;
  int64_t slope;
  // The lines of a window are presumed to keep their distance, so that its loads share a register:
  // this one is `offset` above an earlier line, or above `slope` times the counter.
  enum { LINE_FREE, LINE_BY_COUNTER, LINE_BY_LEADER } tie;
  int leader;
  int64_t offset;
};

// The presumption that two addresses with the same step differ by this many bytes.
struct gap {
  const struct form *distance;
  int64_t bytes;
};

struct borders {
  LIST(struct stop) stops;
  LIST(struct presumption) presumptions;
  LIST(struct line) lines;
  LIST(struct gap) gaps;
  LIST(struct gap) clearances;   // the same, by at least so many either way
  LIST(struct condition) truths; // the presumed tests
  bool bends_address;            // so that nothing but the interior gains from vectors
};

// Needs the order of the loops. Null if there is nothing to gain.
struct borders *borders_find(struct nest *nest);

// The line of a value, or null. `borders` may be null too.
const struct line *borders_line(const struct borders *borders, LLVMValueRef value);

// A point in the middle of the band.
struct sample borders_sample(struct nest *nest);

#endif

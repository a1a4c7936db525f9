// Questions to a nest's inspector about a whole box of points. They cost far less than its values.
//
// The question takes the place of the inspector's `count`, and a survey that of its `values`. The
// box starts at the inspection's counters. An inspector that has no answer changes nothing.
#ifndef STENCIL_RT_ABI_SURVEY_H
#define STENCIL_RT_ABI_SURVEY_H

#include "rt/abi/nest.h"

enum stencil_question {
  // In constant time, by interval arithmetic. The answer may be wider than the truth.
  STENCIL_ASK_BOUNDS = -1,
  // The least and the greatest value, by a vector loop over the points that the loops reach.
  // Subscripts of one array that lie in one record of a table, as the corners of an element do, are
  // *kin*. Only the eldest answers, and for them all.
  STENCIL_ASK_EXTREMES = -2
};

struct stencil_survey {
  int64_t last[STENCIL_MAX_DEPTH]; // counters of the box
  int64_t level;                   // the widest enum stencil_cpu_level that may be used

  // The probe's values lie between these. If `high` is STENCIL_ABSENT, it has none.
  int64_t low, high;
  // With bounds: it is surely present at every point; and those of a smaller box may say more.
  int64_t is_everywhere, narrows;
};

#endif

// Hands a launch to the original loop, and times that for the report and the trials.
#ifndef STENCIL_RT_API_ORIGINAL_H
#define STENCIL_RT_API_ORIGINAL_H

#include "rt/report/report.h"

// Returns the outcome for the site. `row` may be null; `started` is by the report's own clock.
int64_t original_begin(struct report_row *row, int64_t started);
// The same for a nest whose last launch went that way too. It returns false if it would need a
// lock.
bool original_begin_again(const struct stencil_nest *nest, const int64_t *words, int64_t *outcome);
void original_end(int64_t token);

#endif

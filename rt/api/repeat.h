// The repeat of a launch that was one call of a kernel is that call and nothing else.
#ifndef STENCIL_RT_API_REPEAT_H
#define STENCIL_RT_API_REPEAT_H

#include "rt/report/report.h"

// After a launch has run. `row` is its row of the report, or null.
void repeat_note(const struct launch *launch, struct report_row *row);
// Returns false if this is no such repeat. It takes no lock, and holds no signal.
bool repeat_run(const struct stencil_nest *nest, const int64_t *words);

#endif

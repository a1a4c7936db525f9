// Spares a repeated launch from listing the rows of its uneven tables again.
#ifndef STENCIL_RT_GPU_KEPT_ROWS_H
#define STENCIL_RT_GPU_KEPT_ROWS_H

#include "rt/access/pattern.h"

// As pattern_of_view for a tight one, but through the launch's setup if it has one.
struct pattern kept_rows_pattern(const struct launch *launch, const struct view *view);

#endif

// Whether a floating result can only grow as more points are added.
#ifndef STENCIL_PASSES_DESCRIBE_GROWTH_H
#define STENCIL_PASSES_DESCRIBE_GROWTH_H

#include "passes/nest/nest.h"

enum stencil_growth growth_of(const struct result *result);

bool growth_may_be_negative(const struct nest *nest, const struct result *result);

#endif

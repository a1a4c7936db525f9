// Stores that bypass the caches save reading each line first, but lose if it would be found there
// again. And some processors read no line that is stored whole, so a site times both kernels.
#ifndef STENCIL_RT_CPU_BYPASS_H
#define STENCIL_RT_CPU_BYPASS_H

#include "rt/site/launch.h"

// The kernel whose stores bypass the caches, if what the launch writes cannot stay there; or null.
stencil_kernel *bypass_kernel(const struct launch *launch);

// For a launch that has one and runs alone: whether to take it, and then how long the launch took.
bool bypass_choose(const struct launch *launch);
void bypass_learn(const struct launch *launch, bool bypassed, int64_t nanoseconds);

#endif

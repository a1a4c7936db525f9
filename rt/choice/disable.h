// STENCIL_DISABLE: the regions, or single nests, that run their original code.
#ifndef STENCIL_RT_CHOICE_DISABLE_H
#define STENCIL_RT_CHOICE_DISABLE_H

#include "rt/site/launch.h"

// Ends the program if the list is malformed.
bool disable_is_on(void);

// Around a region, as in rt/abi/nest.h. `frame` is the stack pointer of its function.
bool disable_begin(const char *file, int64_t first_line, int64_t last_line, uintptr_t frame);
void disable_end(void);

// Refuses the launch if the list names its nest, or a region that this thread is in.
bool disable_allows(struct launch *launch);

#endif

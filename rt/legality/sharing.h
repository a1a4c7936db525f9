// Arrays in shared mappings. Their pages may have a second address, which no comparison of views
// would notice. They also outlive a kill, so what reaches them must do so in the program's order.
#ifndef STENCIL_RT_LEGALITY_SHARING_H
#define STENCIL_RT_LEGALITY_SHARING_H

#include "rt/site/launch.h"

// Refuses a checked launch that writes pages which it also touches at another address.
bool sharing_allows(struct launch *launch);

// Whether a launch that was allowed may wait in the queue, or leave its arrays on a GPU.
bool sharing_may_wait(struct launch *launch);
// The same for an access of host code.
bool sharing_may_defer(int64_t low, int64_t high);

// Whether a launch that reads a shared mapping has waited during this hold of signals.
bool sharing_reads_files(void);

#endif

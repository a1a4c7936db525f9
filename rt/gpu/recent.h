// The checks of this thread's recent launches on GPUs. A step of a time loop takes microseconds
// there, far less than inspecting its guards and tables again would.
#ifndef STENCIL_RT_GPU_RECENT_H
#define STENCIL_RT_GPU_RECENT_H

#include "rt/site/launch.h"

// After a launch with tight views has run on a GPU.
void recent_store(struct launch *launch);

// Fills in the counts, views and summaries, if the launch is sure to be legal with those.
bool recent_recall(struct launch *launch);

// What a buffer holds of these addresses has changed, or may from now on without notice.
void recent_forget(int64_t low, int64_t high);
void recent_forget_all(void);

#endif

// The first run of a sequence's kernel under `auto`, as in first_run.h. It stores to the workspace
// alone, and is compared with the separate launches, which have had first runs of their own.
#ifndef STENCIL_RT_GPU_ROUND_TRIAL_H
#define STENCIL_RT_GPU_ROUND_TRIAL_H

#include "rt/gpu/round_calls.h"

// If this succeeds, the round's entries must run one by one, and then `judge` follow.
bool round_trial_run(struct round_calls *calls);
void round_trial_judge(struct round_calls *calls);

#endif

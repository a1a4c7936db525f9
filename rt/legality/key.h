// Remembers the verdicts of this thread's costly checks. A key holds all that the check can see,
// not a hash of it, so a verdict is never reused for other addresses or another table.
#ifndef STENCIL_RT_LEGALITY_KEY_H
#define STENCIL_RT_LEGALITY_KEY_H

#include "rt/site/launch.h"

struct key {
  int64_t *words; // null if the key would be too long; for launch_free
  int64_t count;
};

// Whether a key takes no inspection, so that a verdict can spare the launch all of it.
bool key_is_cheap(const struct stencil_nest *nest);

// Unless it is cheap, the launch must have its counts.
struct key key_make(struct launch *launch);

// On success also restores the launch's skew, reason and summaries.
bool key_recall(struct launch *launch, const struct key *key, bool *legal);
void key_store(const struct launch *launch, const struct key *key, bool legal);

#endif

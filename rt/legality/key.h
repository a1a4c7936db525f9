// Remembers the verdicts of this thread's costly checks. A key holds all that the check can see,
// not a hash of it, so a verdict is never reused for other addresses or another table.
#ifndef STENCIL_RT_LEGALITY_KEY_H
#define STENCIL_RT_LEGALITY_KEY_H

#include "rt/site/launch.h"

struct memo_key {
  int64_t *words; // null if the key would be too long; for launch_free
  int64_t count;
};

// Whether a key takes no inspection, so that a verdict can spare the launch all of it.
bool memo_is_cheap(const struct stencil_nest *nest);

// Unless it is cheap, the launch must have its counts.
struct memo_key memo_key(struct launch *launch);

// The same without what the probes read from memory.
struct memo_key memo_key_of_words(struct launch *launch);
bool memo_key_equals(const struct memo_key *a, const struct memo_key *b);

// On success also restores the launch's skew, reason and summaries.
bool memo_recall(struct launch *launch, const struct memo_key *key, bool *legal);
void memo_store(const struct launch *launch, const struct memo_key *key, bool legal);

#endif

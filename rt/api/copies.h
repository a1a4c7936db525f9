// A process may hold a copy of the runtime in each of its libraries. Those of one version follow
// a leader (request.h). Those of other versions are *rivals*, and none sees what another has
// queued or keeps on a GPU. So once two are in use, neither keeps anything across an unseen call,
// whatever `data` promises.
#ifndef STENCIL_RT_API_COPIES_H
#define STENCIL_RT_API_COPIES_H

#include "rt/api/request.h"

// Has the leader of this version take the follower on; or if there is none, the first copy with the
// most parts.
void copies_find_leader(struct follower *follower);

// Makes them release all that they hold for this thread. Only its first call does anything.
void copies_greet_rivals(void);

bool copies_have_rivals(void);

#endif

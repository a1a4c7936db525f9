// This copy of the runtime as the leader of others: see request.h.
#ifndef STENCIL_RT_API_LEADER_H
#define STENCIL_RT_API_LEADER_H

#include "rt/api/request.h"

// Becomes the follower's leader, unless it is retiring, or leads none yet and has too few of the
// parts. Signals must be blocked.
typedef bool leader_joiner(struct follower *follower, int least_parts);
__attribute__((visibility("hidden"))) leader_joiner __stencil_runtime_join;

bool leader_is_own(const struct leader *leader);

// Tells a follower, which may be null, the values of the variables; and if asked, all others too.
void leader_inform(const struct follower *follower, bool all);

// The library of this follower, which has these addresses, is being unloaded.
void leader_dismiss(struct follower *follower, uintptr_t low, uintptr_t high);

// This copy's own library is. Finishes all work, writes the report, ends the workers and frees what
// the runtime has. The followers then look for another leader.
void leader_retire(void);
bool leader_is_retiring(void);

// In the child of a fork.
void leader_forget(void);

#endif

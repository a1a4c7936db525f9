// Keeps the host's view of memory current, although launches wait in the queue and data on GPUs.
#ifndef STENCIL_RT_PENDING_H
#define STENCIL_RT_PENDING_H

#include "rt/ranges.h"

// The host is about to read these bytes, or to write them.
void pending_sync(const struct ranges *ranges, bool writes);

// The contents of these bytes are unspecified from now on.
void pending_discard(const struct ranges *ranges);

// Sets __stencil_v1_pending, after anything that may have filled or emptied the queue or a GPU.
void pending_update(void);

#endif

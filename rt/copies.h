// A process may hold a copy of the runtime in each of its libraries. Those of one release follow
// the first (exports.c). Those of other releases are *rivals*, and none sees what another has
// queued or keeps on a GPU. So once two are in use, neither keeps anything across an unseen call,
// whatever `data` promises.
#ifndef STENCIL_RT_COPIES_H
#define STENCIL_RT_COPIES_H

#include <stdbool.h>

// Makes them release all that they hold for this thread. Only its first call does anything.
void copies_greet_rivals(void);

bool copies_have_rivals(void);

// As atexit, but after the program's own handlers and all destructors. For a few calls only.
void copies_call_last(void (*function)(void));

#endif

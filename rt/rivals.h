// A process may hold several runtimes: in libraries opened with RTLD_LOCAL, or of other releases.
// None sees what another has queued or keeps on a GPU. So once two are in use, neither keeps
// anything across an unseen call, whatever `data` promises.
#ifndef STENCIL_RT_RIVALS_H
#define STENCIL_RT_RIVALS_H

#include <stdbool.h>

// Makes the others release all that they hold for this thread. Only its first call does anything.
void rivals_greet(void);

bool rivals_exist(void);

#endif

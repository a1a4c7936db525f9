// Guesses where a host loop will touch memory next, from the touches that needed work.
#ifndef STENCIL_RT_GPU_FETCH_AHEAD_H
#define STENCIL_RT_GPU_FETCH_AHEAD_H

#include "rt/access/pattern.h"

// Notes a touch. The result has its bytes and, if it continues an evenly spaced series, about as
// many further ones as the series has had.
struct pattern ahead_predict(struct range touch, bool writes);

// Ends all of this thread's series.
void ahead_reset(void);

#endif

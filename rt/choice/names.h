// Finds the device that STENCIL_DEVICE or a `device` clause names.
#ifndef STENCIL_RT_CHOICE_NAMES_H
#define STENCIL_RT_CHOICE_NAMES_H

#include "rt/gpu/device.h"

// The first device of the list that is present. Ends the program, with a message that starts with
// `source`, if none is or if a name is unknown.
struct device *names_choose(const char *list, const char *source);

#endif

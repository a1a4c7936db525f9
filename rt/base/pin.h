// Keeps a library loaded whose code may still run: the runtime's own, or that of a launch.
#ifndef STENCIL_RT_BASE_PIN_H
#define STENCIL_RT_BASE_PIN_H

// `address` is any within it. Does nothing for the program itself.
void pin_library(const void *address);

#endif

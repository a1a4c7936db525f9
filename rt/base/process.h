// Where this copy of the runtime is in its process, and how its life there ends.
#ifndef STENCIL_RT_BASE_PROCESS_H
#define STENCIL_RT_BASE_PROCESS_H

#include "rt/base/ranges.h"

// Whether it is in the program rather than in a library, and the addresses of either.
bool process_is_program(void);
struct range process_own_addresses(void);
bool process_has_address(const void *address);

// Before a library's runtime first does anything: from then on it can tell exit from dlclose.
void process_watch_exit(void);
// The destructors of this copy's program or library have begun.
void process_start_unloading(void);
bool process_is_exiting(void);

// As atexit, but after the program's own handlers and all destructors. For a few calls only.
void process_call_last(void (*function)(void));
// After this copy's destructors: makes them at once, unless the process is exiting.
void process_make_last_calls(void);

#endif

// Under STENCIL_CHECK, catches code that touches this thread's `data` sections against the promise.
// They are *away* whenever a device might have them, on any device.
#ifndef STENCIL_RT_VERIFY_WATCH_H
#define STENCIL_RT_VERIFY_WATCH_H

#include "rt/abi/parts.h"
#include "rt/base/ranges.h"

// Whether this thread has a section that is watched.
PART(directives) bool watch_is_on(void);

// After the sections have changed. Also sends them away.
void watch_renew(void);
// Unseen code may run next: all go away, and it may touch only what open `host` statements name.
PART(directives) void watch_send_away(void);
// Brings these bytes back, and ends the program if they have changed.
PART(directives) void watch_allow(const struct ranges *ranges);
// A `host` statement for these bytes ends, so reading them would be harmless for now.
void watch_seen(const struct ranges *ranges);

// Ends the program if a system call seems to have met a section. Before errno changes.
PART(directives) void watch_check_errno(void);

#endif

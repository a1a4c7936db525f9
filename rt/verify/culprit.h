// Traps and reports an access that breaks a `data` promise.
#ifndef STENCIL_RT_VERIFY_CULPRIT_H
#define STENCIL_RT_VERIFY_CULPRIT_H

#include "rt/base/ranges.h"
#include "rt/site/launch.h"

// Remembers the launch's arrays, for a message.
PART(directives) void culprit_learn_names(const struct launch *launch);

// Makes any access to these writable pages end the program, or no longer.
void culprit_trap(struct range pages, bool traps);

// These end the program. `expected` is what `range` held before the write.
__attribute__((noreturn)) void culprit_wrote(int64_t address, struct range range,
                                             const char *expected);
__attribute__((noreturn)) void culprit_called_system(void);

#endif

// Which parts of rt/abi/parts.h this copy of the runtime has. It may serve a library that needs
// more.
#ifndef STENCIL_RT_BASE_LINKED_H
#define STENCIL_RT_BASE_LINKED_H

#include "rt/abi/parts.h"

#include <stdbool.h>

#define LINKED_DECLARE(name, needed) PART(name) bool linked_##name(void);
STENCIL_EACH_PART(LINKED_DECLARE)

int linked_count(void);

#endif

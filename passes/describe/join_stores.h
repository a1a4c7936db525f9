// Makes one store of those that all the arms of a branch make to one address.
#ifndef STENCIL_PASSES_DESCRIBE_JOIN_STORES_H
#define STENCIL_PASSES_DESCRIBE_JOIN_STORES_H

#include "passes/nest/nest.h"

// Changes the body, though not its branches, and the list of accesses.
void join_stores(struct nest *nest);

#endif

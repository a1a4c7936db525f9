// Private copies of arrays on the CPU: one for each thread of a scratch array, and one for each
// piece of an array of reductions.
#ifndef STENCIL_RT_CPU_PRIVATE_H
#define STENCIL_RT_CPU_PRIVATE_H

#include "rt/site/launch.h"

bool private_has_reductions(const struct stencil_nest *nest);

// How many copies of its private arrays a launch can afford.
int64_t private_most_copies(const struct launch *launch);

struct private_copies {
  int count;
  struct private_copy {
    int64_t low, size; // the hull of the real array
    int64_t pitch;     // from one copy to the next
    char *memory;
  } arrays[STENCIL_MAX_PRIVATE];
};

// For a nest that has private arrays; without, a count of zero will do for the functions below. The
// caller releases the copies even if this fails.
PART(privates)
bool private_allocate(struct private_copies *copies, struct launch *launch, int threads,
                      int64_t pieces);
PART(privates) void private_release(struct private_copies *copies);

// Readies the copies for a piece, and gives what moves the kernel's accesses to them. The last
// piece uses the real scratch, which so ends as the original loop leaves it.
PART(privates)
void private_begin_piece(const struct private_copies *copies, const struct stencil_nest *nest,
                         int thread, int64_t piece, bool last, int64_t *shifts);

// Combines the pieces' reductions into the real arrays, in order.
PART(privates)
void private_merge(const struct private_copies *copies, const struct stencil_nest *nest,
                   int64_t pieces);

#endif

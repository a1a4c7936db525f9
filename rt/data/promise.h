// What this thread's open `data` sections and `host` statements say about memory.
//
// It is always safe to keep less than was promised, and to give the host more than it asked for.
// That is what happens for want of memory.
#ifndef STENCIL_RT_DATA_PROMISE_H
#define STENCIL_RT_DATA_PROMISE_H

#include "rt/abi/directives.h"
#include "rt/abi/parts.h"
#include "rt/base/ranges.h"
#include "rt/data/section.h"

static inline bool is_host(enum stencil_directive directive) {
  return directive == STENCIL_HOST_READ || directive == STENCIL_HOST_WRITE;
}

struct promises {
  struct ranges kept;                    // only regions and `host` statements touch these
  struct ranges host_reads, host_writes; // unseen code may read these, or also write them
};

// Valid until the next directive.
const struct promises *promise_all(void);

// A `data`, `scratch` or `host` directive whose statement is running.
struct promise;

// Takes the place of any with the same token, which was left by a longjmp. Null for want of memory.
struct promise *promise_open(const struct stencil_token *token, enum stencil_directive directive,
                             struct sections sections);
// Or null.
struct promise *promise_find(const struct stencil_token *token);
enum stencil_directive promise_directive(const struct promise *promise);
const struct ranges *promise_ranges(struct promise *promise);
void promise_close(struct promise *promise);

void promise_enter(struct sections sections);
void promise_exit(struct sections sections);

#endif

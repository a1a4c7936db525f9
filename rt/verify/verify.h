// STENCIL_CHECK: a launch runs at once, is taken back, and is compared with the original loop.
#ifndef STENCIL_RT_VERIFY_VERIFY_H
#define STENCIL_RT_VERIFY_VERIFY_H

#include "rt/verify/element.h"

struct verification;

// Nothing may be pending at the first of these, nor after the second.

// Before a legal launch runs. If it cannot be checked, this refuses it and returns null.
PART(verify) struct verification *verify_begin(struct launch *launch);
// The bytes that it changes, and whether those depend on its data.
const struct ranges *verify_bytes(const struct verification *check);
bool verify_is_guess(const struct verification *check);
// After it has run on `device`, or not at all if that is null. Takes the launch over, and returns
// the token for its site, or STENCIL_RUN_ORIGINAL.
PART(verify)
int64_t verify_launched(struct verification *check, struct launch *launch, const char *device);

// These take that token, as rt/abi/nest.h describes. `value` is two words.
PART(verify) void verify_rewind(int64_t token);
PART(verify)
void verify_result(int64_t token, const char *name, enum stencil_type type, const int64_t *value);
PART(verify) void verify_finish(int64_t token);

// Adds the bytes that a launch writes for certain, and those that its kernel may write, and sets
// `is_guess` if those are more. Refuses the launch if they are too many to list.
bool verify_list_writes(struct launch *launch, struct ranges *sure, struct ranges *possible,
                        bool *is_guess);

// Whether only an `independent` clause says that some points of the launch do not collide.
bool verify_is_vouched_for(const struct launch *launch);

// These end the program. `device` is null for a fault of a batch.
__attribute__((noreturn)) void verify_fail(const struct stencil_nest *nest, const char *place,
                                           struct element element, const void *wrong,
                                           const void *right, const char *device);
__attribute__((noreturn)) void check_fail(const struct stencil_nest *nest, const char *format, ...);

#endif

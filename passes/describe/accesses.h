// Finds the accesses of a nest, their forms and their arrays.
#ifndef STENCIL_PASSES_DESCRIBE_ACCESSES_H
#define STENCIL_PASSES_DESCRIBE_ACCESSES_H

#include "passes/nest/nest.h"

bool accesses_find(struct nest *nest);
// Sets its address, its split and its subscripts from its instruction.
void accesses_find_address(struct nest *nest, struct access *access);

// Whether the type and the arithmetic of a term leave it so few values that none need be known.
bool accesses_has_short_range(const struct nest *nest, LLVMValueRef term);

// Whether a block runs in every iteration of the loops around it, inside `outer`, which may be
// null. If so, returns the block of `outer` that leads to it.
LLVMBasicBlockRef accesses_always_from(const struct nest *nest, LLVMBasicBlockRef block,
                                       const struct loop *outer);

// The depths of the loops whose counters may change the address.
uint32_t accesses_mask(struct nest *nest, const struct access *access);
// Of those, the ones that have a stride.
uint32_t accesses_strided(const struct access *access);

// How many bytes, up or down, the loop at this depth moves it; zero if that is no constant.
int64_t accesses_constant_stride(const struct access *access, int depth);

// Null unless the nest has exactly one.
struct access *accesses_only_store(const struct nest *nest);

// Whether it has a term that is no row pointer.
bool accesses_is_computed(const struct access *access);

// Whether no pointer but its array's is in the address. `(c ? a : b)[k]` has two.
bool accesses_has_one_base(const struct access *access);

// The load of the row pointer that a term is, or null.
const struct access *accesses_row_of(const struct nest *nest, LLVMValueRef term);
// Whether the address is affine, but for a row out of a frozen table that is itself regular.
bool accesses_is_regular(const struct nest *nest, const struct access *access);

// Whether a caller could well pass one array for this load and for a store, as in map(a, a).
bool accesses_may_share_point(const struct nest *nest, const struct access *load);

// Refuses a nest if the address is too long a computation for the analyses, which then take it for
// data.
bool accesses_check_chain(struct nest *nest, const struct access *access);

// Whether a load that stands still along a loop of the band may read what a store passes over.
bool accesses_may_have_pivots(struct nest *nest);

// Whether two accesses of one point lie side by side, at a constant distance.
bool accesses_are_apart(struct nest *nest, const struct access *a, const struct access *b);

// Whether it is a load that no store to its array can meet, whatever the subscripts: there is none,
// or they go to other members of the same structs.
bool accesses_avoids_stores(struct nest *nest, const struct access *access);

// Erases its instruction too. The accesses must then be numbered again.
void accesses_remove(struct nest *nest, const struct access *access);

#endif

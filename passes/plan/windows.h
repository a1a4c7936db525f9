// Finds the accesses that make up a window: those that read at each point what another reads a
// constant number of points away.
#ifndef STENCIL_PASSES_PLAN_WINDOWS_H
#define STENCIL_PASSES_PLAN_WINDOWS_H

#include "passes/plan/plan.h"

enum { WINDOW_AXES = 3 }; // the innermost loops of the grid, along which a window may extend

struct window_search *windows_start(struct nest *nest);

// Whether each term of the address follows from one counter of the grid, and from no memory.
bool windows_is_separable(struct nest *nest, const struct access *access);
// The part of a separable address that moves with the loop at this depth.
const struct form *windows_part(struct nest *nest, const struct access *access, int depth);

// Both set the access's `offsets` from `first`, if they find any. This is for regular accesses,
// and what it finds holds at every point.
bool windows_prove_offsets(struct window_search *search, const struct access *first,
                           struct access *access);
// This is for separable ones, and what it finds has held at one point, for made-up inputs.
bool windows_guess_offsets(struct window_search *search, const struct access *first,
                           struct access *access);

// Whether an access that is affine, or else separable, steps along x from one element to the next.
bool windows_is_dense(struct window_search *search, const struct access *access);
// Where a regular access to another array would lie, were the two arrays one.
bool windows_guess_twin(struct window_search *search, const struct access *first,
                        const struct access *twin, int offsets[STENCIL_MAX_DEPTH]);

#endif

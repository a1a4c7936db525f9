// C bindings for a function's loops, dominators and value ranges. A flow is stale once the
// function's branches change.
#ifndef STENCIL_PASSES_SUPPORT_FLOW_H
#define STENCIL_PASSES_SUPPORT_FLOW_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct flow;
struct flow_loop;

// Far quicker than an analysis.
bool flow_has_cycle(LLVMValueRef function);

struct flow *flow_analyse(LLVMValueRef function);
void flow_free(struct flow *flow);

// The reachable blocks, each after its dominators.
int flow_block_count(const struct flow *flow);
LLVMBasicBlockRef flow_block(const struct flow *flow, int index);
bool flow_is_irreducible(const struct flow *flow);

// The innermost loop around a block, or null.
struct flow_loop *flow_loop_of(const struct flow *flow, LLVMBasicBlockRef block);
// The outermost loop, if the entry block is its preheader and it has one latch; or null.
struct flow_loop *flow_root(const struct flow *flow);
struct flow_loop *flow_parent(struct flow_loop *loop);
bool flow_contains(struct flow_loop *loop, LLVMBasicBlockRef block);
LLVMBasicBlockRef flow_header(struct flow_loop *loop);
// These are null unless the loop has exactly one.
LLVMBasicBlockRef flow_preheader(struct flow_loop *loop);
LLVMBasicBlockRef flow_latch(struct flow_loop *loop);
LLVMBasicBlockRef flow_exiting_block(struct flow_loop *loop);
// The DILocation of its keyword, or null.
LLVMMetadataRef flow_location(struct flow_loop *loop);
// The most times that its header can run, or INT64_MAX.
int64_t flow_most_trips(struct flow *flow, struct flow_loop *loop);
// Whether the user has asked for it to be vectorised, which lets LLVM reorder its arithmetic.
bool flow_is_forced(struct flow_loop *loop);

// Null for the entry.
LLVMBasicBlockRef flow_dominator(const struct flow *flow, LLVMBasicBlockRef block);
bool flow_dominates(const struct flow *flow, LLVMBasicBlockRef a, LLVMBasicBlockRef b);
bool flow_edge_dominates(const struct flow *flow, LLVMBasicBlockRef from, LLVMBasicBlockRef to,
                         LLVMBasicBlockRef block);
// Whether `a` runs before `b` on every path to it.
bool flow_precedes(const struct flow *flow, LLVMValueRef a, LLVMValueRef b);

// Of an integer of at most 64 bits, taken as signed.
void flow_range(struct flow *flow, LLVMValueRef value, int64_t *low, int64_t *high);
// The same where an instruction stands, by what the tests and the choices before it imply.
void flow_range_at(struct flow *flow, LLVMValueRef value, LLVMValueRef place, int64_t *low,
                   int64_t *high);

#ifdef __cplusplus
}
#endif
#endif

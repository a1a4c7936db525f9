// What the files that build the points of a vector side by side share.
#ifndef STENCIL_PASSES_KERNEL_CPU_WIDENER_H
#define STENCIL_PASSES_KERNEL_CPU_WIDENER_H

#include "passes/kernel/cpu/builder.h"
#include "passes/plan/widening.h"

// A value's scalar copy, if it has one, is in the point's copier.
struct widener {
  struct cpu_builder *builder;
  struct nest *nest;
  const struct widening *plan;
  LLVMBuilderRef ir;
  struct copier *copier;
  unsigned width;
  bool is_dense;       // each access that may be dense is known to step by one element
  LLVMValueRef mask;   // the lanes that run the block being built, never none; null for all
  LLVMValueRef tail;   // the lanes that have a point; null for all
  LLVMValueRef errors; // the variable for each lane's code of errno, or null
  struct map vectors;  // by the body's value
  struct map states;   // of the blocks, the phis and the loads of sums
  struct map above;    // the vectors of the row before, in the second row of a block
  struct map leaders;  // by load, what those of passes/plan/blocks.h carry along the row
  struct map shuffled; // by load, those that were taken from their leaders
  struct map late;     // by store, the variables that take it instead of memory
};

static inline LLVMTypeRef wide_type(const struct widener *widener, LLVMTypeRef type) {
  return LLVMVectorType(type, widener->width);
}

// One of the ways to make an access, of which the kernel takes the first whose condition holds.
struct ways {
  const struct access *access;
  LLVMValueRef result; // the variable, for a load
  LLVMBasicBlockRef done;
};

static inline LLVMTypeRef wide_element_type(const struct widener *widener,
                                            const struct access *access) {
  return LLVMGetTypeKind(access->type) == LLVMPointerTypeKind ? build_word_type(widener->ir)
                                                              : access->type;
}

static inline LLVMValueRef wide_moved(LLVMBuilderRef ir, LLVMValueRef pointer, LLVMValueRef bytes) {
  return LLVMBuildGEP2(ir, LLVMInt8TypeInContext(build_context(ir)), pointer, &bytes, 1, "");
}

// A step that is known only at run time gets code for each number of elements up to this.
static inline int wide_most_guessed(const struct widener *widener, const struct access *access) {
  return access->is_write ? 1
         : widener->nest->loops.count > widener->nest->band && !widener->nest->plan->is_turned
             ? 2
             : MOST_INTERLEAVED;
}

// In widen.c

struct widener wide_start(struct cpu_builder *builder, const struct widening *plan, int width);
// Before and after any number of vectors.
void wide_open_errors(struct widener *widener);
void wide_close_errors(const struct widener *widener);
// Builds the vector of points from `counter` on. Unless `end` is null, it masks those beyond.
void wide_build_vector(struct widener *widener, LLVMValueRef counter, LLVMValueRef end);

// In widen_values.c

LLVMValueRef wide_splat(const struct widener *widener, LLVMValueRef scalar);
// Zero, `slope`, twice that, and so on.
LLVMValueRef wide_ramp(const struct widener *widener, LLVMTypeRef type, int64_t slope);
// Gives the lanes beyond the end of the row the first one's value, so that they compute what it
// does and raise no other floating-point flag.
LLVMValueRef wide_settle(const struct widener *widener, LLVMValueRef vector);
// Of a value of the body.
LLVMValueRef wide_vector(const struct widener *widener, LLVMValueRef value);
// An integer with a bit for each lane.
LLVMValueRef wide_bits(const struct widener *widener, LLVMValueRef mask);
// The number of the lowest lane in such an integer, which is not zero.
LLVMValueRef wide_lowest(const struct widener *widener, LLVMValueRef bits);
// `others` in the lanes that do not run.
LLVMValueRef wide_select(const struct widener *widener, LLVMValueRef running, LLVMValueRef others);
// Gives a variable that holds it. LLVM leaves that in memory if its lanes are picked at run time.
LLVMValueRef wide_spill(const struct widener *widener, LLVMValueRef vector);
// Builds the vector of any instruction but a phi, an access or a branch.
void wide_build_value(struct widener *widener, LLVMValueRef value);
// Hands the lanes' codes on to the kernel's variable for errno, and clears them.
void wide_flush_errors(const struct widener *widener);

// In widen_memory.c

void wide_build_access(struct widener *widener, const struct access *access);
LLVMValueRef wide_step(const struct widener *widener, const struct access *access);
// Before and after the vectors whose stores, from access `first` on, are to be made late. Each lies
// side by side.
void wide_hold_stores(struct widener *widener, int first);
void wide_release_stores(const struct widener *widener);
// The vector that a store stores, with words for pointers.
LLVMValueRef wide_stored(const struct widener *widener, const struct access *access);

// In widen_lanes.c

// Gives what it loads, unless it has found a faster way and gone to the end of `ways`.
LLVMValueRef wide_build_lane_by_lane(const struct widener *widener, const struct access *access,
                                     const struct ways *ways);

// In widen_swapped.c

// Where it can, makes an access that has a `flip` and goes to `done`. `result` is a load's
// variable.
void wide_try_swapped(const struct widener *widener, const struct access *access,
                      LLVMValueRef result, LLVMBasicBlockRef done);

// In neighbours.c

// The last `count` lanes of `before`, and then the first of `after`.
LLVMValueRef wide_join(const struct widener *widener, LLVMValueRef before, LLVMValueRef after,
                       int count);
// Before a loop along a row, which starts at the builder's counters and has a whole vector.
void wide_start_neighbours(struct widener *widener);
// Fills `shuffled` in all the rows of a block from the leaders of one, at the start of the
// iteration that has this many points before it.
void wide_shuffle_neighbours(struct widener *rows, int count, int own, LLVMValueRef points);

// In block.c

// Rows that run together, one iteration at a time.
struct block {
  struct widener rows[STENCIL_PAIR_ROWS];
  int count;
  LLVMValueRef top, start; // the counters of its first point; no `top` for one row
};

// At the builder's counters, but for the column. An iteration takes so many vectors of each row.
struct block cpu_start_block(struct cpu_builder *builder, int count, int vectors,
                             LLVMValueRef start);
// Moves the builder's counters.
void cpu_enter_row(const struct block *block, int row, LLVMValueRef column);
// One iteration at `column`. Unless `end` is null, the points from there on are masked.
void cpu_build_column(struct block *block, LLVMValueRef column, LLVMValueRef end);
// For a loop of whole iterations from its start up to `stop`, in this order. The first may be left
// out, and the third may be for any block of that width.
void cpu_start_neighbours(struct block *block);
struct built_loop cpu_open_middle(const struct block *block, LLVMValueRef stop);
void cpu_build_middle(struct block *block, struct built_loop loop);
void cpu_close_middle(const struct block *block, struct built_loop loop);
// Tells LLVM how often a loop goes round again.
void cpu_mark_repeats(LLVMValueRef branch, int times);

// In widen_branches.c

// Builds the points from the builder's counters on, in the lanes of `tail`.
void wide_build_points(struct widener *widener);

#endif

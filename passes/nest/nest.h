// The description of a nest: all that the later stages know of it.
//
// Its body is a function, a copy of the user's loop that is analysed and copied but never run. Once
// normalised, its entry block computes what is invariant, the loop follows, and the last block
// hands over the live-out values through markers. Every address is an inttoptr of an i64.
#ifndef STENCIL_PASSES_NEST_NEST_H
#define STENCIL_PASSES_NEST_NEST_H

#include "passes/nest/refusal.h"
#include "passes/nest/region.h"
#include "passes/support/counters.h"
#include "passes/support/flow.h"
#include "passes/support/form.h"
#include "rt/abi/nest.h"

// T (ptr): the value, before the nest, of memory that it reads at one fixed address.
#define CELL_MARKER MARKER_PREFIX ".cell"
// void (ptr, i32 size): the nest reads this cell, and is assumed not to write it.
#define READ_MARKER MARKER_PREFIX ".read"
// void (ptr, T final, T initial): the nest writes this cell, and is assumed to do so only here.
#define WRITE_BACK_MARKER MARKER_PREFIX ".write_back"
// void (i32 index, T): gives one of the host's live-out values.
#define OUTPUT_MARKER MARKER_PREFIX ".output"
// void (ptr, i32 operator, i64 bytes): an item of a reduction clause.
#define CLAUSE_MARKER MARKER_PREFIX ".clause"
// On a cell: it can be read once this many loops of the band have an iteration. On a write-back:
// the cell is in a local variable of the host.
#define SURE_TAG "stencil.sure"

struct loop {
  int index, depth;
  struct loop *parent;
  int children;
  struct flow_loop *flow;
  LLVMBasicBlockRef preheader, header, latch;
  LLVMValueRef counter, count; // null if its trips cannot be counted
  bool rectangular;            // the count is invariant
  bool breaks;                 // it has another exit than its count
  int count_probe;
  int cost; // of an iteration, without the inner loops, in instructions
  // Two accesses whose order across its iterations seems to matter. If there are none, it is
  // parallel, which the runtime checks.
  struct access *write, *other;
  bool scatters; // they are computed from data, and may collide
  bool parallel;
};

struct condition {
  LLVMValueRef value;
  bool holds;
};
typedef LIST(struct condition) condition_list;

// What the inspector computes: `value`, or zero if that is null, where all the conditions are met.
struct probe {
  LLVMValueRef value;
  condition_list conditions;
  uint32_t mask;
  LIST(struct access *) loads;
  bool has_only_bounds; // over the whole launch, since its value comes of what the nest computes
  bool is_pointer;      // and so is not null where it is used
};

struct term {
  LLVMValueRef value;
  const struct form *factor;
  bool is_row, ranged;
  int64_t low, high;
  int probe;
  int bounded_by; // as in struct stencil_term
};

// The accesses that go through one pointer, or through the rows of one table.
struct array {
  int index;
  LLVMValueRef base;   // an invariant i64, or null
  int64_t object_size; // of the variable that `base` points to, or zero
  bool dead_after;     // nothing outside the nest uses that variable
  bool is_read, is_written, has_rows;
  int private_index; // or none
  enum stencil_private_kind private_kind;
};

// A form, split by its variables.
struct split_form {
  const struct form *origin;
  const struct form *strides[STENCIL_MAX_DEPTH];
  LIST(struct term) terms;
};

// The assumption that a subscript does not wrap.
struct subscript {
  struct fit fit;
  struct split_form split;
};

struct access {
  int index;
  LLVMValueRef instruction; // a load or a store
  struct loop *loop;
  struct array *array;
  LLVMTypeRef type;
  int size;
  bool is_write, always, frozen, covered, distinct, speculated; // as in enum stencil_access_flag

  // Null if all that is known of the address is that it lies within its array's variable.
  const struct form *address;
  struct split_form split;
  LIST(struct subscript) subscripts;
  LIST(int) guards; // probes
  int bounded_by;   // as in struct stencil_access
};

enum result_kind {
  RESULT_LAST,    // the value that was assigned last
  RESULT_BINARY,  // `opcode` or `intrinsic` combines the points
  RESULT_COMPARE, // a point's value replaces the result if `predicate` holds between the two
  RESULT_LOGICAL, // `opcode` combines the points' truth, as || and && do
  RESULT_FAILURE, // one more than the index of a failed assert, or zero
  RESULT_SERIAL,  // a floating sum or product that keeps C's order; see describe/serial.h
  RESULT_TERM     // what a point gives one operand of one update of that
};

// In `m = m > x ? m : x`, an x that is NaN makes the result forget all points before.
enum result_flag { FLAG_UPDATED = 1, FLAG_RESTARTED = 2 };

// A scalar that the outermost loop carries. Each point gives a value, and perhaps flags.
struct result {
  enum result_kind kind;
  LLVMTypeRef type;
  LLVMValueRef phi, flags_phi; // in the outermost header; either may be null
  LLVMValueRef identity;
  LLVMOpcode opcode;
  const char *intrinsic;
  int predicate;
  struct result *leader; // the minimum or maximum whose position this is, or null
  bool ordered;          // the order of combining matters
  int word, flags_word;  // in the state; the second is none if there are no flags

  // Its web: the values that stand for it within an iteration, and those of them that update it.
  value_list members, updates;
  struct map web;

  LLVMValueRef feeds; // the update of a term,
  int place;          // and which of its operands the term is
};

// A scalar that the outermost loop carries, and that ends as an invariant.
struct settled {
  LLVMValueRef phi, value;
};

// A result that the runtime may store later, as in rt/abi/nest.h.
struct delivery {
  struct result *result;
  LLVMValueRef marker; // a write-back or an output; only while the body lasts
  int output;          // its index, or none
  enum stencil_growth growth;
  bool is_stored;   // an output that host code puts in memory
  bool shows_error; // its square root may set errno, which the file reads
};

// An assert, or what a count assumes, that is checked before the launch.
struct hazard {
  int probe;
  struct loop *loop;
  const char *reason;
};

struct clause_item {
  LLVMValueRef address, bytes;
  int kind; // an enum marker_operator
};

// What is known of a value of the host that the nest uses.
struct input {
  LLVMValueRef value;
  int64_t object_size;
  bool dead_after;
};

struct nest {
  struct arena *arena;
  const struct pipeline_options *options;
  LLVMModuleRef module;
  LLVMBuilderRef builder;
  LLVMValueRef host;
  const char *host_name; // its symbol
  LLVMBasicBlockRef host_header;
  const struct clauses *clauses;
  LLVMMetadataRef location;
  bool repeats;       // a region has a loop around it
  bool needs_clauses; // a loop around it was refused for want of a `reduction`
  struct refusal refusal;
  block_list host_blocks; // of the original loop, once the nest is accepted

  // From outline.c
  LLVMValueRef body;
  LLVMBasicBlockRef host_preheader, host_exit;
  LIST(struct input) inputs;
  value_list outputs; // phis of host_exit

  // From normalise.c
  value_list failures;                // for each assert, the call that reports it, in no block
  bool drops_flags;                   // of arithmetic that the body has lost, as in errors.h
  bool has_traps, has_counts;         // of a sanitizer, as in traps.h, and of a coverage build
  bool ignores_traps, ignores_counts; // only to find why a loop is refused
  bool has_work_space;                // of a size that is not fixed, as in allocations.h
  bool assumes_rounding;              // its kernels are right only in the default modes
  LIST(const char *) trusted;         // the functions that it takes for the library's
  struct map private_pointers;        // into the variables that live within the loop

  // From describe.c
  LIST(struct clause_item) clause_items;
  value_list cells;   // the read and write-back markers
  value_list asserts; // their markers
  value_list errors;  // what may set errno, as in errors.h
  bool orders_errors; // some of that is a call
  struct flow *flow;
  struct forms forms;
  LIST(struct loop *) loops; // parents first
  LIST(struct array *) arrays;
  LIST(struct access *) accesses;
  LIST(struct result *) results;
  LIST(struct settled) settled;
  LIST(struct probe) probes;
  LIST(struct hazard) hazards;
  LIST(struct stencil_cover) covers; // by indices in `accesses`
  struct map loop_by_flow, access_by_instruction, slices;
  struct map checked_asserts; // the hazards that kernels leave out
  struct map foreseen;        // calls, and loads of written arrays, that an inspector may make
  int private_count, state_words;
  int term_bytes;       // of one point
  bool is_long;         // so it gets fewer variants of its CPU kernel, to save compile time
  bool is_huge;         // so it gets one scalar kernel
  int band;             // how many loops, from the outermost, the kernels share out
  int grid;             // the band on a GPU, which may add loops that are not rectangular
  bool wavefront;       // the band is two loops that are not parallel
  bool is_interchanged; // as in interchange.h
  bool ordered;         // the order of the points, and how they are cut, matters
  struct map needed;    // the instructions that a kernel must copy

  // From deliveries.c
  bool may_wait;        // although it has results
  bool may_return_late; // its function has no loop around it, and returns a floating value
  LIST(struct delivery) deliveries;

  bool may_be_copied_back; // its module copies arrays
  struct plan *plan;       // the one that is being made or built; see plan/plan.h

  // From site.c
  LLVMValueRef variable;     // a struct stencil_site
  LLVMValueRef launcher;     // or null
  LLVMValueRef call;         // of that, once the site is in place
  LLVMValueRef slots;        // the host's variable to which outputs are delivered, or null
  LLVMValueRef is_late;      // a phi of `host_exit`: those outputs are only stand-ins
  const char **output_names; // null for one that STENCIL_CHECK cannot compare
};

// Whether the runtime learns how far the loop's counter goes.
static inline bool loop_has_extent(const struct loop *loop) {
  return loop->rectangular || loop->count_probe != STENCIL_NONE;
}

static inline struct loop *nest_root(const struct nest *nest) {
  return nest->loops.items[0];
}

// Whether it is a serial result or a term, neither of which is combined with others.
static inline bool result_is_serial(const struct result *result) {
  return result->kind == RESULT_SERIAL || result->kind == RESULT_TERM;
}

// Of one iteration of each loop.
static inline int nest_point_cost(const struct nest *nest) {
  int cost = 0;
  EACH (loop, nest->loops)
    cost += loop->cost;
  return cost;
}

// Whether it may have about as many values as the nest has points.
static inline bool probe_is_dense(const struct nest *nest, const struct probe *probe) {
  return __builtin_popcount(probe->mask) > 1 || (probe->mask && nest->band == 1);
}

// The innermost loop around a block, or null.
static inline struct loop *nest_loop_of(const struct nest *nest, LLVMBasicBlockRef block) {
  struct flow_loop *loop = flow_loop_of(nest->flow, block);
  return loop ? map_get(&nest->loop_by_flow, loop) : NULL;
}

static inline struct access *nest_access(const struct nest *nest, LLVMValueRef instruction) {
  return map_get(&nest->access_by_instruction, instruction);
}

// The input that a value of the body is, or null.
static inline const struct input *nest_input(const struct nest *nest, LLVMValueRef value) {
  for (int i = 0; i < nest->inputs.count; i++)
    if (LLVMGetParam(nest->body, i) == value)
      return &nest->inputs.items[i];
  return NULL;
}

static inline bool nest_is_private(const struct nest *nest, LLVMValueRef pointer) {
  return map_get(&nest->private_pointers, pointer);
}

static inline bool nest_foresees(const struct nest *nest, LLVMValueRef value) {
  return map_get(&nest->foreseen, value);
}

static inline bool nest_is_invariant(const struct nest *nest, LLVMValueRef value) {
  return form_is_invariant(&nest->forms, value);
}

// Whether `inner` is `outer` or lies inside it.
static inline bool loop_contains(const struct loop *outer, const struct loop *inner) {
  while (inner && inner != outer)
    inner = inner->parent;
  return inner != NULL;
}

// The i64 that a pointer of a normalised body was made from.
static inline LLVMValueRef address_word(LLVMValueRef pointer) {
  return operand(pointer, 0);
}

// Whether the runtime can point the CPU kernel at another copy of it, as it does for `scratch`.
static inline bool array_is_shifted(const struct array *array) {
  return array->index < STENCIL_MAX_SHIFTED && array->private_index == STENCIL_NONE;
}

#endif

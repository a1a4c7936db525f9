// What the files that build a CPU kernel share.
#ifndef STENCIL_PASSES_KERNEL_CPU_BUILDER_H
#define STENCIL_PASSES_KERNEL_CPU_BUILDER_H

#include "passes/kernel/point.h"
#include "passes/kernel/words.h"
#include "targets/cpu/cpu.h"

enum { ANY_WIDTH = 0, SCALAR = 1 };
enum { CHUNK = 8 * STENCIL_SEGMENT }; // the most points whose results wait in buffers

struct terms {
  LLVMValueRef arrays, room; // as in enum stencil_shift
  LLVMValueRef home, state;  // of the serial results: the runtime's words, and a variable
  LLVMValueRef position;     // a variable: that of the chunk in the arrays
  LLVMValueRef *starts;      // of the chunk, for each result that is a term
};

struct cpu_builder {
  struct point_builder point; // first, for its callbacks
  struct nest *nest;
  LLVMBuilderRef ir;
  struct words *words;
  LLVMValueRef function, word_list; // the latter is one of its parameters
  int vector_bytes, narrowest_masked;
  bool bypasses, drops, is_paired;
  LLVMValueRef first[STENCIL_MAX_DEPTH], end[STENCIL_MAX_DEPTH], counters[STENCIL_MAX_DEPTH];
  LLVMValueRef shifts[STENCIL_SHIFTS];
  LLVMMetadataRef *groups; // for each loop, or null; for the band, in its last loop's place
  LLVMValueRef state;      // words
  struct partial *buffers; // for the results that are folded
  struct terms *terms;     // or null
  LLVMValueRef *bypass_address;
  const struct stretch *stretch; // the interior that is being built, or null
  bool is_border;                // where vectors gain nothing
  LLVMValueRef element;          // of a flat row, or null
  struct map copies;             // the latest of each access
  LLVMValueRef chunk;            // the counter at the start of the buffers
};

static inline LLVMMetadataRef band_group(const struct cpu_builder *builder) {
  return builder->groups[builder->nest->band - 1];
}

static inline int cpu_narrowest_masked(const struct cpu_builder *builder) {
  return builder->narrowest_masked;
}

// Builds the points of a row from `first` up to `end`, of which there is at least one.
typedef void row_builder(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end);

// In kernel.c

// Marks an access as independent across the parallel loops around it, from `outermost` in.
void cpu_mark_parallel(const struct cpu_builder *builder, LLVMValueRef instruction,
                       const struct loop *loop, int outermost);
// The pointer for an address within the array, wherever the runtime has put that.
LLVMValueRef cpu_build_shifted(const struct cpu_builder *builder, const struct array *array,
                               LLVMValueRef word);
// `is_valid` says that the point makes the access.
LLVMValueRef cpu_build_pointer(struct cpu_builder *builder, const struct access *access,
                               bool is_valid);
// The load or the store, with all that the plan knows of it.
LLVMValueRef cpu_build_marked(struct cpu_builder *builder, const struct access *access,
                              LLVMValueRef pointer, LLVMTypeRef type, LLVMValueRef stored);
// An iteration takes `vectors` of `width` points each.
void cpu_mark_loop(LLVMValueRef branch, LLVMMetadataRef group, unsigned width, unsigned vectors);

// In rows.c

row_builder cpu_build_row;
// Cuts a row into its interior and its borders.
void cpu_build_stretches(struct cpu_builder *builder, LLVMValueRef first, LLVMValueRef end,
                         row_builder *interior, row_builder *border);
struct partial *cpu_build_point(struct cpu_builder *builder, LLVMValueRef counter);
void cpu_accumulate(const struct cpu_builder *builder, const struct partial *later);

// How many vectors an iteration of a row should take.
unsigned cpu_choose_vectors(const struct cpu_builder *builder);

// In blocks.c

// The lanes of a vector if this kernel runs its rows as passes/plan/blocks.h has planned, or zero.
int cpu_block_lanes(const struct cpu_builder *builder);
row_builder cpu_build_aligned_row;
// The loop whose rows join, and those inside it.
void cpu_build_blocks(struct cpu_builder *builder);

// In pairs.c

void cpu_build_pairs(struct cpu_builder *first, struct cpu_builder *second);

// In shortcuts.c

void cpu_build_shortcuts(struct cpu_builder *builder, LLVMValueRef table);

// In leaning.c

// Both loops of a wavefront whose rows have so many columns, for a STENCIL_LAG that is not zero.
void cpu_build_leaning(struct cpu_builder *builder, LLVMValueRef columns);

// In widen.c

// Whether this kernel runs its rows as widening.h has planned.
bool cpu_widens(const struct cpu_builder *builder);
// Of a vector, of which an iteration may take several.
int cpu_widened_lanes(const struct cpu_builder *builder);
// A widened row has at least so many points; or a multiple of that, unless it `has_tail`.
int cpu_fewest_widened(const struct cpu_builder *builder, bool *has_tail);
// Whether the steps of this launch are such as the plan has reckoned with.
LLVMValueRef cpu_build_widening_pays(struct cpu_builder *builder);
row_builder cpu_build_widened_row;

// In folds.c

// Leaves `buffers` null if no result is folded.
void cpu_add_buffers(struct cpu_builder *builder);
// Takes the results of the point at `counter`, whether they are folded or not.
void cpu_add_state(const struct cpu_builder *builder, struct partial *state, LLVMValueRef counter);
row_builder cpu_build_folded_row;

// In terms.c

// At the start and at the end of the kernel.
void cpu_start_terms(struct cpu_builder *builder, LLVMValueRef state);
void cpu_end_terms(const struct cpu_builder *builder);
// Before a chunk, of which it returns the most points; for each of those; and after it.
LLVMValueRef cpu_open_terms(struct cpu_builder *builder);
void cpu_store_terms(const struct cpu_builder *builder, const struct partial *state,
                     LLVMValueRef position);
void cpu_close_terms(const struct cpu_builder *builder, LLVMValueRef count);

#endif

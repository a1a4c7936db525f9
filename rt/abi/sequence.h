// The tables of a kernel that fuses a *sequence*: the launches of some steps of a time loop.
//
// Each launch is a *stage*. The arrays that move with all the loops are *fields*, and lie on one
// grid of *places*; a stage's point is at its counters plus the stage's shift. The kernel reads
// each field from one copy and, if the loop stores to it, writes all of it to another. All of this
// is the compiler's guess, which the runtime tests on the real addresses.
#ifndef STENCIL_RT_ABI_SEQUENCE_H
#define STENCIL_RT_ABI_SEQUENCE_H

#include "rt/abi/nest.h"

enum { STENCIL_MAX_STAGES = 12, STENCIL_MAX_FIELDS = 16 };

// How far something extends beyond a box, along each axis.
struct stencil_halo {
  int32_t below[3], above[3];
};

struct stencil_stage {
  int32_t shift[3];
  struct stencil_halo halo; // of its points on which a box of the kernel's output depends
  int32_t first_tap, tap_count;
};

struct stencil_field {
  int32_t is_stored;
  int32_t overwriter; // a stage within whose box the kernel needs none of the old values, or none
};

// What an argument of the kernel is. A span has its first place in the lower half of the word, and
// its length in the upper. An origin is the offset of place zero in a buffer.
enum stencil_argument_kind {
  // Buffers: of a stage's array with this index; and the two copies of a field.
  STENCIL_ARRAY_BUFFER,
  STENCIL_FROM_BUFFER,
  STENCIL_TO_BUFFER,
  // Of a stage: the host address and the size of that buffer, one of its words, and its box.
  STENCIL_ARRAY_BASE,
  STENCIL_ARRAY_SIZE,
  STENCIL_STAGE_WORD,
  STENCIL_STAGE_SPAN,
  // Of a field. The kernel keeps within its box, and stores nothing in its hole.
  STENCIL_FROM_ORIGIN,
  STENCIL_TO_ORIGIN,
  STENCIL_FIELD_STRIDE,
  STENCIL_FIELD_SPAN,
  STENCIL_HOLE_SPAN
};

// All that have one slot must be equal. The buffers' slots come first. After the words come those
// of any GPU kernel, from the first counters on.
struct stencil_argument {
  int32_t slot, kind;
  int32_t owner, index; // the stage or the field; and the array, the word or the axis
};

// Every member has 64 bits.
struct stencil_sequence {
  struct stencil_site *const *sites; // of each stage's nest
  const struct stencil_stage *stages;
  const struct stencil_tap *taps; // with offsets from the point, and a field for `store`
  const struct stencil_field *fields;
  const struct stencil_argument *arguments;
  const struct stencil_halo *halo; // of the input on which a box of the output depends
  int64_t stage_count, field_count, argument_count, buffer_count, word_count;
};

#endif

// Lays the arrays of some guessed launches on one grid, as the fields of rt/abi/sequence.h.
#ifndef STENCIL_PASSES_PLAN_FIELDS_H
#define STENCIL_PASSES_PLAN_FIELDS_H

#include "passes/plan/plan.h"
#include "passes/plan/step_walk.h"

// The addresses are made up.
struct field {
  LLVMTypeRef type;
  int size;
  uint64_t origin, end;
  int64_t strides[3];
  bool is_stored;
};

struct field_tap {
  const struct access *access;
  int field, offsets[3];
};

struct sequence_stage {
  struct nest *nest;
  struct sample *sample;
  int step, shift[3];
  LIST(struct field_tap) taps;
  int field_count; // of this stage and those before it
};

// All that the walk of a time loop has seen. A kernel takes the first stages.
struct sequence {
  struct arena *arena;
  int axes;
  LIST(struct field) fields;
  LIST(struct sequence_stage) stages;
  struct nest *owner;  // the nest that is emitted last, and has the kernel
  LLVMValueRef anchor; // a global that will point to its descriptor
};

// Adds the launch as a stage. Fails if it stores anywhere but to its own place in fields.
bool fields_add_stage(struct sequence *sequence, struct walked_launch launch);

// Whether the address seems to lie in a field that is stored to.
bool fields_store_to(const struct sequence *sequence, uint64_t address);
// Whether a stage reaches such a field other than by a tap.
bool fields_are_bypassed(const struct sequence *sequence);

// Or null.
const struct field_tap *fields_tap_of(const struct sequence_stage *stage,
                                      const struct access *access);

#endif

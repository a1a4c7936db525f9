// Computes single values of a nest's body somewhere else, whether or not the body would get as far
// as computing them: so without its branches, and without ever trapping.
#ifndef STENCIL_PASSES_KERNEL_EVALUATOR_H
#define STENCIL_PASSES_KERNEL_EVALUATOR_H

#include "passes/nest/nest.h"
#include "passes/support/copier.h"

// Values are had with copier_value. The builder must stay on one path, at the end of a block.
struct evaluator {
  struct copier copier; // first, for its callback
  struct nest *nest;
  // Gives a value that is not to be computed from its operands, or null.
  LLVMValueRef (*given)(struct evaluator *, LLVMValueRef value);
  // Whether a load or a cell is known not to fault.
  bool (*is_sure)(struct evaluator *, LLVMValueRef load);
  // Builds a call that tells if memory can be read.
  LLVMValueRef (*readable)(struct evaluator *, LLVMValueRef address, LLVMValueRef size);
  void *context; // for those
  // Called, if not null, before any floating-point arithmetic is built.
  void (*before_arithmetic)(struct evaluator *);
  bool on_host;      // where a load may have to wait for the queue
  bool shares_page;  // between all loads, rather than keeping one for each
  struct map codes;  // that calls of math.h have set, by the call
  LLVMValueRef page; // the variable for the last page that could be read
};

// Sets up all but the callbacks.
void evaluator_start(struct evaluator *evaluator, struct nest *nest);

// Whether a phi takes the operand with this index, given that the body gets to it.
LLVMValueRef evaluator_takes_edge(struct evaluator *evaluator, LLVMValueRef phi, unsigned index);

#endif

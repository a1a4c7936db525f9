// Decides whether a nest's results may come late, so that its launches can wait in the queue.
#ifndef STENCIL_PASSES_HOST_DELIVERIES_H
#define STENCIL_PASSES_HOST_DELIVERIES_H

#include "passes/nest/nest.h"

// The words of `slots` for each delivery.
enum { SLOT_WORDS = 2 };

// Sets `may_wait` and the deliveries. No site may be in place yet.
void deliveries_find(struct nest *nest);

// Whether a result that only grows is delivered to a variable of the program's.
bool deliveries_has_growing_cell(const struct nest *nest);

// The operand by which an instruction only scales a number, or takes its root; or none. Such a
// step keeps or reverses the order of positive numbers, and is cheap to make again.
int deliveries_scaled_operand(LLVMValueRef instruction, LLVMValueRef number);
// The same for a number that follows from a delivery, if the step may wait with that.
int deliveries_late_operand(const struct delivery *delivery, LLVMValueRef instruction,
                            LLVMValueRef number);

// An element with a computed subscript is unlikely to be set again and again.
bool deliveries_may_be_variable(LLVMValueRef address);
// Whether the user stores the number, in a way that can wait with the launch that gives it.
bool deliveries_is_passed_on(LLVMValueRef user, LLVMValueRef number);

#endif

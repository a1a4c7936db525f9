// A form is an integer of a nest, such as an address, written as a polynomial:
//
//   the sum of coefficient * invariant * ... * invariant * variable
//
// where a variable is a loop's counter, any other value that varies (a term), or absent. Narrow
// values stand for their sign extensions, and the arithmetic wraps at 64 bits.
#ifndef STENCIL_PASSES_SUPPORT_FORM_H
#define STENCIL_PASSES_SUPPORT_FORM_H

#include "passes/support/builder.h"
#include "passes/support/lists.h"

enum {
  MAX_DEGREE = 6,
  LONGEST_CHAIN = 200 // of operations that a form sees through
};

// On a freeze: it is a term, whatever its operand is made of.
#define WHOLE_TAG "stencil.whole"

struct monomial {
  int64_t coefficient;
  int degree;
  LLVMValueRef invariants[MAX_DEGREE];
  LLVMValueRef variable;
};

// Forms are unique, so equal ones are the same pointer.
struct form {
  int count;
  struct monomial monomials[];
};

// An assumption: `form` is within the range of an integer of this many bits.
struct fit {
  const struct form *form;
  unsigned bits;
  bool is_signed;
};
typedef LIST(struct fit) fit_list;

// The forms of one function, in which the invariants are what is computed in the entry block.
struct forms {
  struct arena *arena;
  LLVMBasicBlockRef entry;
  struct map known, unique, numbers;
};

bool form_is_invariant(const struct forms *forms, LLVMValueRef value);
bool form_is_counter(LLVMValueRef value);

// The form of an i64. It holds if the assumptions added to `fits` do.
const struct form *form_of(struct forms *forms, LLVMValueRef value, fit_list *fits);

const struct form *form_constant(struct forms *forms, int64_t value);
// a + scale * b
const struct form *form_add(struct forms *forms, const struct form *a, int64_t scale,
                            const struct form *b);
// What `variable` is multiplied by; for null, the part without variables.
const struct form *form_factor(struct forms *forms, const struct form *form, LLVMValueRef variable);
// The monomials that have this variable.
const struct form *form_part(struct forms *forms, const struct form *form, LLVMValueRef variable);
int64_t form_constant_part(const struct form *form);
bool form_is_constant(const struct form *form);
// The greatest common divisor of its coefficients and `other`, which may be zero.
int64_t form_divisor(const struct form *form, int64_t other);
static inline bool form_equals(const struct form *form, int64_t value) {
  return form_is_constant(form) && form_constant_part(form) == value;
}
static inline bool is_zero(const struct form *form) {
  return form->count == 0;
}

// Builds the form as an i64, given a function that builds each invariant and variable.
LLVMValueRef form_build(LLVMBuilderRef builder, const struct form *form,
                        LLVMValueRef (*build)(void *context, LLVMValueRef value), void *context);

#endif

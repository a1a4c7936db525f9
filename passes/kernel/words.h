// The layout of the words that a launch site passes to the runtime. Whoever needs an invariant
// value asks for its place, and the site computes all that was asked for.
#ifndef STENCIL_PASSES_KERNEL_WORDS_H
#define STENCIL_PASSES_KERNEL_WORDS_H

#include "passes/plan/plan.h"

struct word {
  LLVMValueRef value; // or null for a form
  const struct form *form;
  const struct loop *loop; // if the value is its count
  int index;
};

struct words {
  struct nest *nest;
  LIST(struct word) items;
  struct map places; // emptied to start a run of words that shares none with those before
  int count;
};

int words_for_value(struct words *words, LLVMValueRef value);
// The count of a rectangular loop, or zero if an invariant test keeps it from running.
int words_for_count(struct words *words, const struct loop *loop);
int words_for_form(struct words *words, const struct form *form);

#endif

// The layout of the words that a launch site passes to the runtime. Whoever needs an invariant
// value asks for its place, and the site computes all that was asked for.
#ifndef STENCIL_PASSES_WORDS_H
#define STENCIL_PASSES_WORDS_H

#include "passes/nest.h"

struct word {
  LLVMValueRef value; // or null for a form
  const struct form *form;
  int index;
};

struct words {
  struct nest *nest;
  LIST(struct word) items;
  struct map places; // emptied to start a run of words that shares none with those before
  int count;
};

int words_for_value(struct words *words, LLVMValueRef value);
int words_for_form(struct words *words, const struct form *form);

#endif

// A nest's *rules* tell how large its floating values can get, from how large those are that it
// reads. While all of them are finite, no NaN arises.
#ifndef STENCIL_RT_ABI_MAGNITUDES_H
#define STENCIL_RT_ABI_MAGNITUDES_H

#include <stdint.h>

enum { STENCIL_MAX_RULES = 512 };

// Each rule gives a magnitude. `first` and `second` are earlier rules, unless stated.
enum stencil_rule_kind {
  STENCIL_RULE_CONSTANT, // infinite for a value of which nothing is known
  STENCIL_RULE_WORD,     // `first` is the word
  STENCIL_RULE_LOAD,     // `first` is the access, whose address is aligned
  STENCIL_RULE_SUM,
  STENCIL_RULE_PRODUCT,
  STENCIL_RULE_QUOTIENT, // the divisor is a constant or a word
  STENCIL_RULE_LARGER,
  STENCIL_RULE_STORE, // of the second, by the access `first`
  STENCIL_RULE_TERM   // the first goes into a result
};

struct stencil_rule {
  int16_t kind, is_double, first, second;
  double constant;
};

#endif

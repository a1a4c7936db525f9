// Asserts what nest.h and the ABI promise of a nest. A broken rule is a fault of the plugin, and
// ends the process. These do nothing unless the options ask for validation.
#ifndef STENCIL_PASSES_NEST_VALIDATE_H
#define STENCIL_PASSES_NEST_VALIDATE_H

#include "passes/nest/nest.h"

// Needs a variable `nest`. `rule` says what should be so.
#define REQUIRE(holds, rule) ((holds) ? (void)0 : validate_fail(nest, rule))
_Noreturn void validate_fail(const struct nest *nest, const char *rule);

// After outlining and after normalising. Both return true.
bool validate_outlined(const struct nest *nest);
bool validate_normalised(const struct nest *nest);
void validate_description(const struct nest *nest);

#endif

// Reads ahead from a pragma, to learn whether a function's definition follows it.
#ifndef STENCIL_PLUGIN_FUNCTION_HEAD_H
#define STENCIL_PLUGIN_FUNCTION_HEAD_H

#include "plugin/tokens.h"

namespace stencil {

// `tokens` starts as the one after the pragma, and gets all that is read. If they begin a function,
// this stops with the first token of the body before which a statement may stand, and gives true.
bool read_function_head(clang::Preprocessor &preprocessor, Tokens &tokens);

} // namespace stencil

#endif

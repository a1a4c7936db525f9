// Warns of pragmas that were probably meant to be `#pragma stencil`.
#ifndef STENCIL_PLUGIN_NEAR_MISSES_H
#define STENCIL_PLUGIN_NEAR_MISSES_H

namespace clang {
class Preprocessor;
} // namespace clang

namespace stencil {

void warn_of_near_misses(clang::Preprocessor &preprocessor);

} // namespace stencil

#endif

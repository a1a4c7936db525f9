// What the plugin does to preprocessing. The part for -E registers itself with clang.
#ifndef STENCIL_PLUGIN_PREPROCESS_H
#define STENCIL_PLUGIN_PREPROCESS_H

namespace stencil {

// Predefined as 1.
constexpr char STENCIL_MACRO[] = "__STENCIL__";

} // namespace stencil

#endif

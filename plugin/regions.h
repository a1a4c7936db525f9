// Finds the annotated statements of a declaration and puts the markers around them.
#ifndef STENCIL_PLUGIN_REGIONS_H
#define STENCIL_PLUGIN_REGIONS_H

#include "plugin/marker.h"

#include <llvm/ADT/DenseSet.h>

namespace clang {
class AttributedStmt;
class Decl;
class TargetInfo;
} // namespace clang

namespace llvm {
class Triple;
}

namespace stencil {

// What this run of clang does with the code.
enum class Output {
  None,         // it generates none, as with -fsyntax-only or for a precompiled header
  WithPasses,   // markers will be read and removed
  WithoutPasses // markers would reach the linker
};

// Whether the passes generate code for it. If so, they do from now on.
bool choose_host(const llvm::Triple &triple);
bool is_supported(const clang::TargetInfo &host);

class RegionMarker {
public:
  RegionMarker(clang::ASTContext &context, Output output, bool strict)
      : context(context), builder(context), output(output), strict(strict) {}

  // Checks each region in `declaration` that is new, and marks it or says why it cannot.
  void mark_regions(clang::Decl *declaration);

private:
  clang::ASTContext &context;
  MarkerBuilder builder;
  Output output;
  bool strict;
  bool warned_of_output = false;
  llvm::DenseSet<const clang::AttributedStmt *> done;
};

} // namespace stencil

#endif

// Knows the system headers by the names that debug information gives them.
#ifndef STENCIL_PLUGIN_SYSTEM_HEADERS_H
#define STENCIL_PLUGIN_SYSTEM_HEADERS_H

#include <llvm/ADT/StringSet.h>

namespace clang {
class CodeGenOptions;
class SourceManager;
} // namespace clang

namespace stencil {

class SystemHeaders {
public:
  SystemHeaders(clang::SourceManager &sources, const clang::CodeGenOptions &options);

  // As `is_system_header` in passes/support/options.h.
  bool has(llvm::StringRef directory, llvm::StringRef file) const;

private:
  llvm::StringSet<> names;
};

} // namespace stencil

#endif

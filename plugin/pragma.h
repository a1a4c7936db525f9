// Turns `#pragma stencil` into the annotation of annotation.h.
#ifndef STENCIL_PLUGIN_PRAGMA_H
#define STENCIL_PLUGIN_PRAGMA_H

namespace clang {
class Preprocessor;
class Sema;
class Stmt;
} // namespace clang

namespace stencil {

// Starts to parse the pragma. Where this is never called, as under -E, the pragma is printed.
void parse_pragmas(clang::Sema &sema);

// Whether a pragma has been parsed so far, in this file or in its precompiled header.
bool has_seen_pragma(clang::Preprocessor &preprocessor);

// What an annotated statement holds, less the guard that parsing may have put before it.
clang::Stmt *without_guard(clang::Stmt *statement);

} // namespace stencil

#endif

// Turns `#pragma stencil` into the annotation of annotation.h.
#ifndef STENCIL_PLUGIN_PRAGMA_H
#define STENCIL_PLUGIN_PRAGMA_H

namespace clang {
class LangOptions;
class Preprocessor;
class Sema;
class SourceManager;
class Stmt;
} // namespace clang

namespace stencil {

constexpr char PRAGMA_NAME[] = "stencil";

// Starts to parse the pragma. Where this is never called, as under -E, the pragma is printed.
// `preprocessed` says that the input is the output of -E.
void parse_pragmas(clang::Sema &sema, bool preprocessed);

// Whether the main file spells out a pragma anywhere. It can be asked before parsing, and so knows
// nothing of headers or of #if.
bool main_file_has_pragma(const clang::SourceManager &sources, const clang::LangOptions &language);

// Whether a pragma has been parsed so far, in this file or in its precompiled header.
bool has_seen_pragma(clang::Preprocessor &preprocessor);

// What an annotated statement holds, less the guard that parsing may have put before it.
clang::Stmt *without_guard(clang::Stmt *statement);

// The place of the statement that follows any labels and cases.
clang::Stmt *&without_labels(clang::Stmt *&statement);

} // namespace stencil

#endif

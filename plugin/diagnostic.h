// Errors, warnings and notes in the plugin's own words.
#ifndef STENCIL_PLUGIN_DIAGNOSTIC_H
#define STENCIL_PLUGIN_DIAGNOSTIC_H

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/DiagnosticFrontend.h>
#include <llvm/ADT/Twine.h>

namespace stencil {

// `format` takes its %0, %1... from the result's operator<<.
template <unsigned N>
clang::DiagnosticBuilder error(clang::DiagnosticsEngine &engine, clang::SourceLocation where,
                               const char (&format)[N]) {
  return engine.Report(where, engine.getCustomDiagID(clang::DiagnosticsEngine::Error, format));
}

template <unsigned N>
clang::DiagnosticBuilder note(clang::DiagnosticsEngine &engine, clang::SourceLocation where,
                              const char (&format)[N]) {
  return engine.Report(where, engine.getCustomDiagID(clang::DiagnosticsEngine::Note, format));
}

// In the group of the passes' own warnings, so that -Wno-pass-failed silences all alike.
inline void warn(clang::DiagnosticsEngine &engine, clang::SourceLocation where,
                 const llvm::Twine &message) {
  engine.Report(where, clang::diag::warn_fe_backend_optimization_failure) << message.str();
}

} // namespace stencil

#endif

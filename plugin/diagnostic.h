// Errors and notes in the plugin's own words.
#ifndef STENCIL_PLUGIN_DIAGNOSTIC_H
#define STENCIL_PLUGIN_DIAGNOSTIC_H

#include <clang/Basic/Diagnostic.h>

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

} // namespace stencil

#endif

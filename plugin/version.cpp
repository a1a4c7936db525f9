// Stops any clang but the one that the plugin was built for, before the plugin touches it.
//
// The dynamic linker would fail first, on some mangled name, had weaken.py not made clang's and
// LLVM's symbols optional.
#include "plugin/registration.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <llvm/Config/llvm-config.h>
#include <string>

#define OPTIONAL __attribute__((weak, visibility("default")))

// LLVM has this since version 16.
extern "C" OPTIONAL void LLVMGetVersion(unsigned *major, unsigned *minor, unsigned *patch);

// Every clang has this, and its mangled name changes with the layout of a string.
namespace clang {
OPTIONAL std::string getClangFullVersion();
}

namespace {

struct Version {
  unsigned major = 0, minor = 0, patch = 0;
};

// Zero if the program that loads the plugin does not say.
Version running_version() {
  Version version;
  if (LLVMGetVersion) {
    LLVMGetVersion(&version.major, &version.minor, &version.patch);
  } else if (clang::getClangFullVersion) {
    const std::string text = clang::getClangFullVersion(), lead = "version ";
    if (size_t at = text.find(lead); at != std::string::npos) {
      char *rest;
      version.major = std::strtoul(&text[at + lead.size()], &rest, 10);
      version.minor = *rest == '.' ? std::strtoul(rest + 1, nullptr, 10) : 0;
    }
  }
  return version;
}

// These read the compiler's flags from compile_commands.json, and generate no code.
bool is_source_tool() {
  for (const char *name :
       {"clang-tidy", "clangd", "clang-check", "clang-query", "clang-scan-deps",
        "clang-include-cleaner", "include-what-you-use", "clazy-standalone", "ccls"})
    if (std::strstr(program_invocation_short_name, name))
      return true;
  return false;
}

// The priority puts it before the constructors that register the plugin.
__attribute__((constructor(101))) void check_version() {
  if (stencil::is_own_version() || is_source_tool())
    return;
  const Version version = running_version();
  char found[32] = "another compiler";
  if (version.major)
    std::snprintf(found, sizeof found, "clang %u.%u", version.major, version.minor);
  std::fprintf(stderr,
               "error: stencil.so was built for clang %d.%d, but %s loaded it; use clang-%d\n",
               LLVM_VERSION_MAJOR, LLVM_VERSION_MINOR, found, LLVM_VERSION_MAJOR);
  std::_Exit(EXIT_FAILURE);
}

} // namespace

bool stencil::is_own_version() {
  const Version version = running_version();
  return version.major == LLVM_VERSION_MAJOR && version.minor == LLVM_VERSION_MINOR;
}

#include "passes/support/names.h"

#include <cstdlib>
#include <cxxabi.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/GlobPattern.h>
#include <string>

using namespace llvm;

// The passes name their copies of a function by a suffix after a dot.
static std::string demangled(StringRef symbol) {
  if (!symbol.starts_with("_Z"))
    return symbol.str();
  std::string original = symbol.split('.').first.str();
  ItaniumPartialDemangler parts;
  // LLVM cannot read the names of some generic lambdas.
  char *text = parts.partialDemangle(original.c_str())
                   ? abi::__cxa_demangle(original.c_str(), nullptr, nullptr, nullptr)
                   : parts.getFunctionName(nullptr, nullptr);
  std::string name = text ? text : original;
  std::free(text);
  for (size_t tag; (tag = name.find("[abi:")) != std::string::npos;)
    name.erase(tag, std::min(name.find(']', tag), name.size()) - tag + 1);
  return name;
}

const char *names_demangle(arena *arena, const char *symbol) {
  constexpr size_t HALF = 60;
  std::string name = demangled(symbol);
  if (name.size() > 2 * HALF && name != symbol) {
    auto start_of_character = [&](size_t at) {
      while (at && (name[at] & 0xc0) == 0x80)
        at--;
      return at;
    };
    name = name.substr(0, start_of_character(HALF)) + "..." +
           name.substr(start_of_character(name.size() - HALF));
  }
  return arena_print(arena, "%s", name.c_str());
}

static std::string without_template_arguments(StringRef name) {
  std::string bare;
  int depth = 0;
  for (size_t at = 0; at < name.size(); at++) {
    if (!depth && StringRef(bare).ends_with("operator") && StringRef("<>-").contains(name[at]))
      return bare + name.substr(at).str();
    depth += name[at] == '<';
    if (!depth)
      bare += name[at];
    depth -= depth && name[at] == '>';
  }
  return bare;
}

bool names_match(const char *glob, const char *symbol) {
  std::optional<GlobPattern> pattern = expectedToOptional(GlobPattern::create(glob));
  if (!pattern)
    return false;
  std::string full = demangled(symbol);
  // A wildcard would find all sorts of things in a mangled name.
  if (StringRef(glob) == symbol || pattern->match(full))
    return true;
  std::string bare = without_template_arguments(full);
  for (StringRef rest = bare; !rest.empty(); rest = rest.split("::").second)
    if (pattern->match(rest))
      return true;
  return false;
}

// Adds a part of the plugin to one of clang's registries, when the plugin is loaded.
#ifndef STENCIL_PLUGIN_REGISTRATION_H
#define STENCIL_PLUGIN_REGISTRATION_H

#include <optional>

namespace stencil {

// False in a linter or an editor's server of another version, which goes on without the plugin.
bool is_own_version();

template <class Registry, class Part> class Registration {
public:
  Registration(const char *name, const char *description) {
    if (is_own_version())
      entry.emplace(name, description);
  }

private:
  std::optional<typename Registry::template Add<Part>> entry;
};

} // namespace stencil

#endif

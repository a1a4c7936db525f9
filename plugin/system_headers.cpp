#include "plugin/system_headers.h"

#include <clang/Basic/CodeGenOptions.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Basic/SourceManagerInternals.h>
#include <llvm/Support/Path.h>

using namespace clang;

namespace stencil {
namespace {

SmallString<256> plain_path(const Twine &name) {
  SmallString<256> path;
  name.toVector(path);
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return path;
}

} // namespace

SystemHeaders::SystemHeaders(SourceManager &sources, const CodeGenOptions &options) {
  auto add = [&](StringRef name) {
    SmallString<256> path = name;
    for (const auto &[from, to] : llvm::reverse(options.DebugPrefixMap))
      if (llvm::sys::path::replace_path_prefix(path, from, to))
        break;
    names.insert(plain_path(path));
  };
  auto add_entry = [&](const SrcMgr::SLocEntry &entry) {
    if (entry.isFile() && SrcMgr::isSystem(entry.getFile().getFileCharacteristic()))
      add(entry.getFile().getName());
  };
  for (unsigned i = 0; i < sources.local_sloc_entry_size(); i++)
    add_entry(sources.getLocalSLocEntry(i));
  for (unsigned i = 0; i < sources.loaded_sloc_entry_size(); i++) // of a precompiled header
    add_entry(sources.getLoadedSLocEntry(i));
  if (!sources.hasLineTable())
    return;
  // The output of -E marks a system header's macro even within the user's file, which also has
  // markers of its own kind.
  LineTableInfo &markers = sources.getLineTable();
  llvm::DenseMap<int, bool> is_users;
  for (const auto &[file, entries] : markers)
    for (const LineEntry &entry : entries)
      if (entry.FilenameID >= 0)
        is_users[entry.FilenameID] |= !SrcMgr::isSystem(entry.FileKind);
  for (auto [name, users] : is_users)
    if (!users)
      add(markers.getFilename(name));
}

// An absolute name may have been split in two.
bool SystemHeaders::has(StringRef directory, StringRef file) const {
  return names.contains(plain_path(file)) || names.contains(plain_path(directory + "/" + file));
}

} // namespace stencil

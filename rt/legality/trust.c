#include "rt/legality/trust.h"

#include "rt/base/signals.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

// glibc's, Intel's and AMD's replacements for its libm, and those that have clocks.
static bool is_c_library(const char *path) {
  static const char starts[][sizeof "libamdlibm."] = {
      "libm.",       "libm-",       "libc.",   "libc-",    "libimf.", "libalm.",
      "libamdlibm.", "linux-vdso.", "libomp.", "libgomp.", "libmpi.", "libmpich."};
  const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
    if (strncmp(name, starts[i], strlen(starts[i])) == 0)
      return true;
  return false;
}

static bool is_librarys(const struct stencil_function *function) {
  if (!function->address || function->interceptor)
    return true;
  Dl_info place;
  const ElfW(Sym) *symbol = NULL;
  if (!dladdr1(function->address, &place, (void **)&symbol, RTLD_DL_SYMENT))
    return function->alias; // the link is static
  // A program that is not position-independent may stand in for it with a stub.
  if (symbol && symbol->st_shndx == SHN_UNDEF && !dladdr(dlsym(RTLD_NEXT, function->name), &place))
    return false;
  return is_c_library(place.dli_fname);
}

bool trust_function(struct stencil_function *function) {
  int64_t verdict = __atomic_load_n(&function->verdict, __ATOMIC_RELAXED);
  if (verdict == STENCIL_UNJUDGED) {
    signals_hold();
    verdict = is_librarys(function) ? STENCIL_LIBRARYS : STENCIL_PROGRAMS;
    __atomic_store_n(&function->verdict, verdict, __ATOMIC_RELAXED);
  }
  return verdict == STENCIL_LIBRARYS;
}

bool trust_allows(struct launch *launch) {
  for (int i = 0; i < launch->nest->function_count; i++)
    if (!trust_function(launch->nest->functions[i]))
      return launch_refuse(launch, "it calls '%s', and the program has its own",
                           launch->nest->functions[i]->name);
  return true;
}

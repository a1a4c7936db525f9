#include "rt/pin.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>

void pin_library(const void *address) {
  enum { REMEMBERED = 31 };
  static __thread const void *pinned[REMEMBERED];
  const void **slot = &pinned[(uintptr_t)address / 16 % REMEMBERED];
  Dl_info info;
  struct link_map *map;
  if (*slot != address && dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP) && *map->l_name)
    dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  *slot = address;
}

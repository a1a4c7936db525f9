#include "rt/base/pin.h"

#include "rt/base/pages.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>

void pin_library(const void *address) {
  enum { REMEMBERED = 31 };
  static __thread uintptr_t pinned_pages[REMEMBERED];
  uintptr_t page = (uintptr_t)address / PAGE_BYTES, *slot = &pinned_pages[page % REMEMBERED];
  Dl_info info;
  struct link_map *map;
  if (*slot != page && dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP) && *map->l_name)
    dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  *slot = page;
}

// No variable outlives its library, but a mapping does, and can be found by the name of its file.
#include "rt/base/estate.h"

#include "rt/abi/nest.h"
#include "rt/base/maps.h"
#include "rt/base/pages.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NAME STENCIL_PREFIX "estate"

void estate_leave(const void *record, size_t size) {
  int file = memfd_create(NAME, MFD_CLOEXEC);
  if (file < 0)
    return;
  void *page = ftruncate(file, PAGE_BYTES) == 0
                   ? mmap(NULL, PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0)
                   : MAP_FAILED;
  if (page != MAP_FAILED)
    memcpy(page, record, size);
  syscall(SYS_close, file);
}

static bool is_other(void *page, const struct mapping *mapping, const char *name) {
  if (strncmp(name, "/memfd:" NAME, strlen("/memfd:" NAME)) != 0)
    return true;
  *(void **)page = (void *)(uintptr_t)mapping->low;
  return false;
}

bool estate_take(void *record, size_t size) {
  void *page = NULL;
  maps_read(is_other, (void *)&page);
  if (!page)
    return false;
  memcpy(record, page, size);
  munmap(page, PAGE_BYTES);
  return true;
}

#include "rt/base/maps.h"

#include "rt/base/arch.h"
#include "rt/base/pages.h"
#include "rt/base/signals.h"
#include "rt/base/stack.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

static const char list_path[] = "/proc/thread-self/maps";

// line = low "-" high " " "rwxs" " " offset " " major ":" minor " " inode {" "} name
static const char *parse(char *line, struct mapping *mapping) {
  mapping->low = (int64_t)strtoull(line, &line, 16);
  mapping->high = (int64_t)strtoull(line + 1, &line, 16);
  mapping->is_writable = line[2] == 'w';
  mapping->is_shared = line[4] == 's';
  mapping->offset = (int64_t)strtoull(line + 5, &line, 16);
  mapping->device = strtoull(line, &line, 16) << 32;
  mapping->device |= strtoull(line + 1, &line, 16);
  mapping->inode = strtoull(line, &line, 10);
  return line + strspn(line, " ");
}

bool maps_read(bool (*visit)(void *context, const struct mapping *mapping, const char *name),
               void *context) {
  signals_hold();
  FILE *file = fopen(list_path, "re");
  bool goes_on = file, starts_line = true;
  for (char line[256]; goes_on && fgets(line, sizeof line, file);
       starts_line = strchr(line, '\n')) {
    struct mapping mapping;
    const char *name = starts_line ? parse(line, &mapping) : NULL;
    goes_on = !name || visit(context, &mapping, name);
  }
  if (file)
    fclose(file);
  return goes_on;
}

// The kernel tests that they are in one mapping before it finds no room to grow them in place.
static bool is_one_mapping(void *pages, size_t bytes) {
  const size_t too_many = (size_t)1 << 46;
  if (bytes >= too_many)
    return false;
  if (mremap(pages, bytes, too_many, 0) == MAP_FAILED)
    return errno == ENOMEM;
  mremap(pages, too_many, bytes, 0);
  return true;
}

// The start of Linux 6.11's struct procmap_query, which older headers lack.
struct query {
  uint64_t size, flags;
  int64_t from, low;
};

static bool spares(void *range, const struct mapping *mapping, const char *name) {
  (void)name;
  const int64_t *ends = range;
  return !mapping->is_shared || mapping->high <= ends[0] || mapping->low >= ends[1];
}

static bool any_mapping_is_shared(int64_t low, int64_t high) {
  enum { SHARED = 0x08, COVERING_OR_NEXT = 0x10, WHOLE_QUERY_BYTES = 104 };
  signals_hold();
  struct query query = {sizeof query, SHARED | COVERING_OR_NEXT, low, INT64_MAX};
  int file = open(list_path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return true;
  bool answered = !ioctl(file, _IOWR('f', 17, char[WHOLE_QUERY_BYTES]), &query) || errno == ENOENT;
  close(file);
  return answered ? query.low < high : !maps_read(spares, (int64_t[]){low, high});
}

// An answer cannot be kept: the next mapping may get the address of one that was freed.
bool maps_may_be_shared(int64_t low, int64_t high) {
  low = low > 0 ? low & -arch_page_bytes() : 0;
  void *pages = (void *)(uintptr_t)low;
  if (high - low <= arch_page_bytes() || is_one_mapping(pages, (size_t)(high - low))) {
    // An old size of zero asks for a second mapping of the same pages, which only shared memory
    // can have. An emulator may refuse any, with another error.
    void *twin = mremap(pages, 0, PAGE_BYTES, MREMAP_MAYMOVE);
    if (twin != MAP_FAILED) {
      munmap(twin, PAGE_BYTES);
      return true;
    }
    if (errno == EINVAL || errno == EFAULT)
      return false;
  }
  return any_mapping_is_shared(low, high);
}

extern void *program_break __asm__("__curbrk");

bool maps_is_ordinary(int64_t address) {
  static __thread uintptr_t program;
  if (!program)
    program = getauxval(AT_PHDR);
  uintptr_t at = (uintptr_t)address;
  return (program <= at && at < (uintptr_t)program_break) || stack_is_own((void *)at);
}

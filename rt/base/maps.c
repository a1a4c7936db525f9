#include "rt/base/maps.h"

#include "rt/base/pages.h"
#include "rt/base/signals.h"
#include "rt/base/stack.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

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
  FILE *file = fopen("/proc/thread-self/maps", "re");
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

// An old size of zero asks for a second mapping of the same pages, which only shared memory can
// have. An answer cannot be kept: the next mapping may get the address of one that was freed.
bool maps_may_be_shared(int64_t address) {
  void *twin = mremap((void *)(uintptr_t)(address & -PAGE_BYTES), 0, PAGE_BYTES, MREMAP_MAYMOVE);
  if (twin == MAP_FAILED)
    return errno != EINVAL && errno != EFAULT;
  munmap(twin, PAGE_BYTES);
  return true;
}

extern void *program_break __asm__("__curbrk");

bool maps_is_ordinary(int64_t address) {
  static __thread uintptr_t program;
  if (!program)
    program = getauxval(AT_PHDR);
  uintptr_t at = (uintptr_t)address;
  return (program <= at && at < (uintptr_t)program_break) || stack_is_own((void *)at);
}

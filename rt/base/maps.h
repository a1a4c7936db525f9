// What the kernel says of this process's mappings.
#ifndef STENCIL_RT_BASE_MAPS_H
#define STENCIL_RT_BASE_MAPS_H

#include <stdbool.h>
#include <stdint.h>

struct mapping {
  int64_t low, high;
  int64_t offset;         // in its file; anonymous shared memory has one too
  uint64_t device, inode; // zeros if it has none
  bool is_shared, is_writable;
};

// Calls `visit` for each, by address, until that returns false. `name` may be cut short. Returns
// whether all were visited. This takes tens of microseconds.
bool maps_read(bool (*visit)(void *context, const struct mapping *mapping, const char *name),
               void *context);

// False if each page from `low` up to `high` is private or not mapped. That takes two system calls
// if they lie in one mapping. Otherwise it takes a few more, or before Linux 6.11 the whole list.
bool maps_may_be_shared(int64_t low, int64_t high);

// With none: whether it is in the program's variables, its first heap or this thread's stack, where
// programs hardly ever put a mapping.
bool maps_is_ordinary(int64_t address);

#endif

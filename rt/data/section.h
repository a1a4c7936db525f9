// Finds the addresses that a directive's sections name.
#ifndef STENCIL_RT_DATA_SECTION_H
#define STENCIL_RT_DATA_SECTION_H

#include "rt/base/ranges.h"

// As rt/abi/directives.h lays them out.
struct sections {
  const int64_t *words;
  int64_t count;
};

// Takes the first section off a list that has one.
struct sections section_take(struct sections *list);

// If not, their addresses are the same whenever they are bound.
bool section_reads_tables(struct sections list);

// Fills an empty set. It stays empty, and the result is false, for want of memory, for a section
// that leaves the address space, and for sections of millions of separate pieces.
bool section_bind(struct sections list, struct ranges *ranges);

// If it is set, this is called before any row pointers are read, to make them current.
extern void (*_Atomic section_before_table)(const struct ranges *pointers);

#endif

// Passes a record from a runtime that is unloaded to the next of its release in this process.
#ifndef STENCIL_RT_BASE_ESTATE_H
#define STENCIL_RT_BASE_ESTATE_H

#include <stdbool.h>
#include <stddef.h>

// The record is at most a page, and may point to the heap.
void estate_leave(const void *record, size_t size);
// False if there is none.
bool estate_take(void *record, size_t size);

#endif

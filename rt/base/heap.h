// The heap, for code that workers run. Old programs bring a malloc of their own, which may not be
// safe on several threads, so these take turns.
#ifndef STENCIL_RT_BASE_HEAP_H
#define STENCIL_RT_BASE_HEAP_H

#include <stddef.h>

void *heap_calloc(size_t count, size_t size);
void *heap_realloc(void *memory, size_t size);
void heap_free(void *memory);

// Nor do those have an aligned_alloc. `alignment` is a power of two, and at least 16.
void *heap_aligned(size_t alignment, size_t size);
void heap_free_aligned(void *memory);

// For a call of the C library that may allocate.
void heap_lock(void);
void heap_unlock(void);

// In the child of a fork.
void heap_forget(void);

#endif

// Memory for the small records that the runtime cannot do without, such as the list of the bytes
// that only a GPU holds. It comes from malloc, or if that fails from a few megabytes set aside.
#ifndef STENCIL_RT_BASE_RESERVE_H
#define STENCIL_RT_BASE_RESERVE_H

#include <stdbool.h>
#include <stddef.h>

void *reserve_calloc(size_t size);
// These also take memory that came from malloc. Only the first `used` bytes are kept.
void *reserve_realloc(void *memory, size_t used, size_t size);
void reserve_free(void *memory);
bool reserve_has(const void *memory);

#endif

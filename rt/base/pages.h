// Asks the kernel whether memory can be read, so that a guess at an address never faults.
#ifndef STENCIL_RT_BASE_PAGES_H
#define STENCIL_RT_BASE_PAGES_H

#include <stdbool.h>
#include <stdint.h>

// No page is smaller, and each is a multiple. To map or protect one takes arch_page_bytes.
enum { PAGE_BYTES = 4096, PAGE_CACHE_SIZE = 64 };

// Pages that were found readable. Starts as zeros, and is good for one launch.
struct page_cache {
  uint64_t pages[PAGE_CACHE_SIZE];
};

// `size` is at least one. `cache` may be null.
bool pages_readable(struct page_cache *cache, int64_t address, int64_t size);

// Copies memory that may hold other objects, or be unmapped at any moment, unseen by sanitizers.
// Leaves `to` as it is for the pages that cannot be read.
void pages_copy(char *to, int64_t address, int64_t size);

#endif

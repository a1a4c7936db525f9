// The device behind the stand-in libraries. It does its work as late as it may, or at once if
// $EAGER is set, so that a missing wait or staging that is reused too soon gives wrong values.
#ifndef STENCIL_TESTS_DEFERRED_H
#define STENCIL_TESTS_DEFERRED_H

#include <stdbool.h>
#include <stddef.h>

enum { DEVICE_BYTES = 256 << 20, COMMAND_NANOSECONDS = 1000000000 };

// Fresh memory holds junk. Null past $FREE_BYTES. No work may be waiting when memory is freed.
void *device_allocate(size_t size);
void device_free(void *memory);
// A transfer's host side must lie in this.
void device_pin(void *memory, size_t size);
void device_unpin(void *memory);
// The blocks that are allocated or pinned.
int device_count_blocks(void);

void defer_copy(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                size_t rows);
void defer_fill(void *to, unsigned char byte, size_t size);
// What `scale` in kernels.cl does, given the address of each argument.
void defer_scale(void *const *arguments, size_t items);

// How many commands there have been, and how many of them are not yet done.
long deferred_count(void);
long deferred_waiting(void);

// Does the commands up to this count. One that `fails`, or is number $FAIL_COMMAND, has no effect.
// Returns whether the last succeeded, and with `sticky` all before it too.
bool deferred_run(long count, bool fails, bool sticky);
bool deferred_has_failed(void);

#endif

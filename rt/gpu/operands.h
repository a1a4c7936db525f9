// Readies a GPU's buffers for one operation, such as a launch, and notes what it has written.
#ifndef STENCIL_RT_GPU_OPERANDS_H
#define STENCIL_RT_GPU_OPERANDS_H

#include "rt/gpu/buffer.h"

struct operand {
  struct pattern pattern;
  bool reads, writes;
  struct buffer_fact *fact; // null at first
};

// The caller sets the first group of members, and zeroes the rest.
struct operands {
  struct device *device;
  struct operand *items;
  int count;
  struct ranges windows; // each must be in one buffer, and each operand in one of them
  bool is_dry;           // what it is to write is readied, but it writes nothing
  size_t scratch_size;   // of memory that stands for no address; may be zero

  void *scratch;
  struct ranges touched, guessed; // what must be valid, from exact patterns and from the others
  struct ranges written, watched; // likewise, what it writes
  struct driver_error error;      // says why, after a failure; the operation uses it too
};

// Allocates, evicting other buffers if need be, and uploads what the device lacks.
bool operands_prepare(struct operands *operands);

// Must follow, whether or not that succeeded. If the operation is not `done`, the caller will do it
// on the host; this ends the program if it has destroyed values that the host needs for that.
void operands_finish(struct operands *operands, bool done);

#endif

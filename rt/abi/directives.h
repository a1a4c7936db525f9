// What the data directives call.
//
// A directive's sections are `count` words, one section after another. They are passed as
// arguments, since a store of host code could itself be queued.
#ifndef STENCIL_RT_ABI_DIRECTIVES_H
#define STENCIL_RT_ABI_DIRECTIVES_H

#include <stdint.h>

enum stencil_directive {
  STENCIL_DATA,
  STENCIL_SCRATCH_DATA,
  STENCIL_HOST_READ, // with no section, these two mean all of memory
  STENCIL_HOST_WRITE,
  STENCIL_ENTER_DATA,
  STENCIL_EXIT_DATA
};

// One bracket. From the address that the brackets before it give, or if it `loads` from the pointer
// that is stored there, it goes on by `first` bytes and then takes `count` steps of `step` bytes.
struct stencil_dimension {
  int64_t loads, first, count, step;
};

// Followed by `rank` dimensions, the outermost first.
struct stencil_section {
  int64_t address, element_size, rank;
};

// Room in the user's frame, whose address stands for a directive while that is open.
struct stencil_token {
  int64_t words[4];
};

// Around the statement of `data`, `scratch` or `host`. `own_frame` says that no setjmp is called
// from the token's frame, so that a longjmp which leaves the statement also leaves that frame.
void __stencil_runtime_open(struct stencil_token *token, int64_t directive, int64_t own_frame,
                            int64_t count, ...);
void __stencil_runtime_close(struct stencil_token *token);

// `enter data`, `exit data`, or a `host` that ends at once.
void __stencil_runtime_directive(int64_t directive, int64_t count, ...);

#endif

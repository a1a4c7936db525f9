// An empty COMDAT group for each part of the runtime, so that the linker drops the embedded ones.
#include "rt/abi/nest.h"

#define EMPTY_GROUP(name, needed)                                                                  \
  ".pushsection .rodata." #name ", \"aG\", @progbits, " STENCIL_PREFIX #name ", comdat\n"          \
  ".popsection\n"
__asm__(STENCIL_EACH_PART(EMPTY_GROUP));

#include "rt/base/linked.h"

// Weak, so that the compiler assumes nothing of what they give.
#define DEFINE(name, needed)                                                                       \
  __attribute__((weak)) bool linked_##name(void) {                                                 \
    return true;                                                                                   \
  }
STENCIL_EACH_PART(DEFINE)

#define ADD(name, needed) count += linked_##name();
int linked_count(void) {
  int count = 0;
  STENCIL_EACH_PART(ADD)
  return count;
}

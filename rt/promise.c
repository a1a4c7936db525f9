#include "rt/promise.h"

static __thread struct promises promises;

const struct promises *promise_all(void) {
  return &promises;
}

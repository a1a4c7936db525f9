#include "rt/site/variants.h"

#include "rt/base/settings.h"

#include <stddef.h>

const struct stencil_variant *variants_find(const struct stencil_nest *nest, int64_t flags) {
  for (const struct stencil_variant *at = nest->variants + nest->variant_count;
       at-- > nest->variants;)
    if (at->flags == flags && at->level <= settings.cpu_level)
      return at;
  return NULL;
}

#include "targets/arch/arch.h"

#include <string.h>

static const struct arch *const all[ARCHS] = {&arch_x86_64, &arch_aarch64};

struct arch arch;

const struct arch *arch_find(const char *triple) {
  for (int i = 0; i < ARCHS; i++)
    if (!strncmp(triple, all[i]->triple, strcspn(all[i]->triple, "-") + 1))
      return all[i];
  return NULL;
}

__attribute__((constructor)) static void choose_own(void) {
#ifdef __aarch64__
  arch = arch_aarch64;
#else
  arch = arch_x86_64;
#endif
}

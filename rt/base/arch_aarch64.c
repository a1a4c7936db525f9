#ifdef __aarch64__
#include "rt/base/arch.h"

#include <signal.h>
#include <sys/auxv.h>

const char arch_level_names[STENCIL_CPU_LEVELS][ARCH_NAME_BYTES] = {"baseline", "sve"};

enum stencil_cpu_level arch_cpu_level(void) {
  return getauxval(AT_HWCAP) & HWCAP_SVE ? STENCIL_WIDE : STENCIL_BASELINE;
}

// Its frame lets a debugger find the way back. The hint marks the target of an indirect call.
__attribute__((naked)) void arch_call_on(void *context, void (*function)(void *), void *top) {
  __asm__("hint 34\n"
          "stp x29, x30, [sp, -16]!\n"
          "mov x29, sp\n"
          ".cfi_def_cfa x29, 16\n"
          ".cfi_offset x29, -16\n"
          ".cfi_offset x30, -8\n"
          "mov sp, x2\n"
          "blr x1\n"
          "mov sp, x29\n"
          "ldp x29, x30, [sp], 16\n"
          ".cfi_def_cfa sp, 0\n"
          ".cfi_restore x29\n"
          ".cfi_restore x30\n"
          "ret");
}

// The kernel lists the fault's syndrome among the records that follow the registers.
bool arch_fault_is_write(const void *context) {
  enum { IS_WRITE = 1 << 6 };
  const unsigned char *at = ((const ucontext_t *)context)->uc_mcontext.__reserved;
  for (const struct esr_context *record; (record = (const void *)at)->head.magic;
       at += record->head.size)
    if (record->head.magic == ESR_MAGIC)
      return record->esr & IS_WRITE;
  return false;
}
#endif

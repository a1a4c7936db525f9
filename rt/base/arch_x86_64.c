#ifdef __x86_64__
#include "rt/base/arch.h"

#include <cpuid.h>

const char arch_level_names[STENCIL_CPU_LEVELS][ARCH_NAME_BYTES] = {"baseline", "avx2", "avx512"};

static bool has_all(unsigned bits, unsigned wanted) {
  return (bits & wanted) == wanted;
}

enum stencil_cpu_level arch_cpu_level(void) {
  enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };
  unsigned a, b, c, d, saved;
  if (!__get_cpuid(1, &a, &b, &c, &d) ||
      !has_all(c, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C | bit_POPCNT | bit_SSE4_2))
    return STENCIL_BASELINE;
  __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
  if (!has_all(saved, SAVES_YMM) || !__get_cpuid_count(7, 0, &a, &b, &c, &d) ||
      !has_all(b, bit_AVX2 | bit_BMI | bit_BMI2))
    return STENCIL_BASELINE;
  if (!has_all(saved, SAVES_ZMM) ||
      !has_all(b, bit_AVX512F | bit_AVX512DQ | bit_AVX512CD | bit_AVX512BW | bit_AVX512VL))
    return STENCIL_WIDE;
  return STENCIL_WIDEST;
}

// Its frame lets a debugger find the way back.
__attribute__((naked)) void arch_call_on(void *context, void (*function)(void *), void *top) {
  __asm__("push %rbp\n"
          ".cfi_def_cfa_offset 16\n"
          ".cfi_offset %rbp, -16\n"
          "mov %rsp, %rbp\n"
          ".cfi_def_cfa_register %rbp\n"
          "mov %rdx, %rsp\n"
          "call *%rsi\n"
          "leave\n"
          ".cfi_def_cfa %rsp, 8\n"
          "ret");
}
#endif

#include "targets/arch/arch.h"

#include <string.h>

// The runtime tests for the same features.
#define AVX2 ",+popcnt,+sse4.2,+avx,+avx2,+fma,+f16c,+bmi,+bmi2"
// On most processors a gather or a scatter is slower than its single accesses.
#define AVX512                                                                                     \
  AVX2 ",+avx512f,+avx512dq,+avx512cd,+avx512bw,+avx512vl,+prefer-no-gather,+prefer-no-scatter"

static bool fuses(const char *features, LLVMTypeKind kind) {
  if (kind == LLVMHalfTypeKind)
    return strstr(features, "+avx512fp16,");
  return (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind) &&
         (strstr(features, "+fma,") || strstr(features, "+fma4,"));
}

const struct arch arch_x86_64 = {
    .id = ARCH_X86_64,
    .name = "x86-64",
    .triple = "x86_64-pc-linux-gnu",
    .processor = "x86-64",
    .features = "+sse2",
    .syntax = ".att_syntax",
    .branch_flag = "cf-protection-branch",
    .lone_prefix = "data16\n",
    .prefix_bytes = "\t.byte 0x66\n",
    .takes_bytes_as_code = true,
    .marks_after_imports = {"@PLT", "@GOTPCREL"},
    .levels = {{"baseline", "", "", NULL, 16, 16, 'b', false, false},
               {"avx2", "+avx2", AVX2, "x86-64-v3", 32, 4, 'd', true, false},
               {"avx512", "+avx512vl", AVX512, "x86-64-v4", 64, 1, 'e', true, true}},
    .long_double = LLVMX86_FP80TypeKind,
    .store_fence = "llvm.x86.sse.sfence",
    .flags_reader = "llvm.x86.sse.stmxcsr",
    .narrowest_product = 16,
    // SSE2 orders unsigned bytes and signed shorts, and it packs from signed ones.
    .narrowest_signed_order = 16,
    .long_below = INT64_MIN,
    .long_above = INT64_MIN,
    .long_of_nan = INT64_MIN,
    .ilogb_of_zero = INT32_MIN,
    .ilogb_of_nan = INT32_MIN,
    .fuses = fuses,
};

#include "targets/arch/arch.h"

#include <string.h>

// Assembly that lies outside any function gets no features, under LTO not even those of the command
// line. So it names each extension that a kernel may use, and kernels do without those that GNU as
// has known only since version 2.38.
#define EXTENSION(name) ".arch_extension " #name "\n"
#define WITHOUT_NEW ",-complxnum,-cssc,-mops"

static bool fuses(const char *features, LLVMTypeKind kind) {
  return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ||
         (kind == LLVMHalfTypeKind && strstr(features, "+fullfp16,"));
}

const struct arch arch_aarch64 = {
    .id = ARCH_AARCH64,
    .name = "AArch64",
    .triple = "aarch64-unknown-linux-gnu",
    .processor = "generic",
    .features = "+neon",
    .syntax = EXTENSION(sve) EXTENSION(sve2) EXTENSION(fp16) EXTENSION(fp16fml) EXTENSION(bf16)
        EXTENSION(dotprod) EXTENSION(i8mm) EXTENSION(rdma) EXTENSION(sha3) EXTENSION(aes)
            EXTENSION(crc) EXTENSION(lse) EXTENSION(rcpc),
    .branch_attribute = "branch-target-enforcement",
    .marks_before_imports = {"\tbl\t", "\tb\t", ":got:"},
    // SVE's vectors have at least 16 bytes. The loops that LLVM vectorises take all that there are.
    .levels = {{.name = "baseline",
                .sign = "",
                .features = WITHOUT_NEW,
                .vector_bytes = 16,
                .narrowest_masked = 16},
               {.name = "sve",
                .sign = "+sve",
                .features = WITHOUT_NEW ",+sve",
                .vector_bytes = 16,
                .narrowest_masked = 1}},
    .long_double = LLVMFP128TypeKind,
    .flags_reader = "llvm.aarch64.get.fpsr",
    .narrowest_product = 8,
    .narrowest_signed_order = 64, // NEON orders both kinds
    .long_below = INT64_MIN,
    .long_above = INT64_MAX,
    .long_of_nan = 0,
    .ilogb_of_zero = -INT32_MAX,
    .ilogb_of_nan = INT32_MAX,
    .splits_sums = true,
    .fuses = fuses,
};

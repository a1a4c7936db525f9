// The steps that only SPIR-V needs. spirv.c gives their order.
#ifndef STENCIL_TARGETS_SPIRV_SPIRV_H
#define STENCIL_TARGETS_SPIRV_SPIRV_H

#include "targets/gpu/lowering.h"

// Holds integers of odd widths, halves and pointers that are used as data in ordinary integers.
bool use_carriers(struct job *job);

// Makes each address one byte offset from a buffer or an array of integers, or else an integer.
bool flatten_addresses(struct job *job);

// The kernel's kinds of arithmetic, as in struct stencil_image.
int64_t spirv_arithmetic(LLVMValueRef kernel);

#endif

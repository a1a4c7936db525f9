// The steps between a neutral kernel and a back end. gpu.c and spirv.c give their order.
//
// Each has a file of its own. Those that take an instruction are visitors, for `job_visit`; the
// others return false once the job has failed.
#ifndef STENCIL_TARGETS_GPU_LOWERING_H
#define STENCIL_TARGETS_GPU_LOWERING_H

#include "targets/gpu/job_builder.h"

// Refuses every type, instruction, constant and size that is not known to be safe for the target.
// Calls are left to `lower_maths`.
bool check_allowed(struct job *job);

// Splits operations on vectors into operations on their elements.
bool lower_vectors(struct job *job);

// Computes on `float` instead of `half`. A half is then only moved or bitcast.
void lower_halves(struct job *job, LLVMValueRef instruction);

// Leaves only calls that every target does exactly, calls of the exact library and, under `approx`,
// calls of OpenCL's functions. Any other call is refused.
void lower_maths(struct job *job, LLVMValueRef instruction);

// The exact library is device/exact.c. `name` is given without its prefix and its "f".
LLVMValueRef call_exact_library(struct job *job, const char *name, LLVMTypeRef real,
                                LLVMTypeRef result, LLVMValueRef *arguments, unsigned count);
bool is_exact_function(LLVMValueRef function);
// These inline the functions that the kernel calls. They are in libraries.c. A complex product
// returns a pair, in the host's way, so it comes before the vectors are split.
bool link_complex_products(struct job *job);
bool link_exact_library(struct job *job);
bool link_libclc(struct job *job);

// For a target whose space 0 is generic: moves tables and private variables to their address
// spaces, and optimises.
bool place_and_optimise(struct job *job);

// The remaining steps make up for what LLVM's SPIR-V back end lacks.

// Expands integer intrinsics. Only `ctpop` and `ctlz` remain, on 32 and 64 bits.
void lower_integers(struct job *job, LLVMValueRef instruction);
bool is_integer_intrinsic(LLVMValueRef call);

// Turns `memcpy`, `memmove` and `memset` into loops.
void lower_to_mem_loop(struct job *job, LLVMValueRef call);
bool is_copy_intrinsic(LLVMValueRef call);

#endif

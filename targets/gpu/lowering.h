// The steps between a neutral kernel and a back end. gpu.c and spirv.c give their order.
//
// Each has a file of its own, and returns false once the job has failed.
#ifndef STENCIL_TARGETS_GPU_LOWERING_H
#define STENCIL_TARGETS_GPU_LOWERING_H

#include "targets/gpu/job.h"

// Refuses every type, instruction, constant and size that is not known to be safe for the target.
// Calls are left to `lower_maths`.
bool check_allowed(struct job *job);

// Turns the slow path of a complex product, which returns a pair, into calls of the exact library.
bool lower_complex(struct job *job);

// Splits operations on vectors into operations on their elements.
bool lower_vectors(struct job *job);

// Computes on `float` instead of `half`, as the CPU does. A half is then only moved or bitcast.
bool lower_halves(struct job *job);

// Leaves only calls that every target does exactly, calls of the exact library and, under `approx`,
// calls of OpenCL's functions. Any other call is refused.
bool lower_maths(struct job *job);

// The exact library is device/exact.c. `name` is given without its prefix and its "f".
LLVMValueRef call_exact_library(struct job *job, const char *name, LLVMTypeRef real,
                                LLVMTypeRef result, LLVMValueRef *arguments, unsigned count);
bool is_exact_function(LLVMValueRef function);
// These inline the functions that the kernel calls. They are in libraries.c.
bool link_exact_library(struct job *job);
bool link_libclc(struct job *job);
// Removes what a function says of the machine and the options that it was compiled for.
void remove_function_attributes(LLVMValueRef function);

// Moves tables and private variables to these address spaces, for a target whose space 0 is
// generic.
bool assign_spaces(struct job *job, unsigned table_space, unsigned private_space);

// The remaining steps make up for what LLVM's SPIR-V back end lacks.

// Expands integer intrinsics. Only `ctpop` and `ctlz` remain, on 32 and 64 bits.
bool lower_integers(struct job *job);
bool is_integer_intrinsic(LLVMValueRef call);

// Turns `memcpy`, `memmove` and `memset` into loops.
bool lower_to_mem_loops(struct job *job);
bool is_copy_intrinsic(LLVMValueRef call);

// Holds integers of odd widths, halves and pointers that are used as data in ordinary integers.
bool use_carriers(struct job *job);

// Makes each address one byte offset from a buffer or an array of integers, or else an integer.
// Tables move to `table_space`.
bool flatten_addresses(struct job *job, unsigned table_space);

#endif

#ifndef STENCIL_TARGETS_AMDGPU_LLD_H
#define STENCIL_TARGETS_AMDGPU_LLD_H

#include "targets/gpu/job.h"

// Replaces the job's output, an ELF object, with the shared object that ld.lld makes of it.
bool link_with_lld(struct job *job);

#endif

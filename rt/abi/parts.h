// The runtime is embedded in *parts*, and a program has only those that its objects need.
#ifndef STENCIL_RT_ABI_PARTS_H
#define STENCIL_RT_ABI_PARTS_H

// Each with the part that it needs. Every object has the first two.
// clang-format off
#define STENCIL_EACH_PART(each)                                                                    \
  each(core, core) each(verify, core)                                                              \
  each(inspection, core) each(pivots, core) each(wavefronts, core) each(privates, core)            \
  each(serial, core) each(leeway, verify) each(queue, verify) each(library, queue)                 \
  each(results, queue) each(ahead, results) each(pipelines, queue) each(captures, queue)           \
  each(courses, queue) each(pairs, queue) each(shortcuts, queue) each(directives, queue)           \
  each(gpu, queue) each(cuda, gpu) each(hip, gpu) each(opencl, gpu) each(sequences, gpu)          \
  each(approximations, gpu)
// clang-format on

#define STENCIL_PART_NUMBER(name, needed) PART_##name,
enum stencil_part { STENCIL_EACH_PART(STENCIL_PART_NUMBER) STENCIL_PARTS };

// Marks a way into a part. Where a program lacks the part, a call does nothing and gives zero. All
// other code goes to the last part that all its callers need.
#define STENCIL_PART_SECTION ".text.stencil."
#define PART(name) __attribute__((noinline, section(STENCIL_PART_SECTION #name)))

#endif

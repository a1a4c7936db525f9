#include "passes/emit/variants.h"

#include "passes/kernel/cpu/kernel.h"
#include "passes/kernel/gpu/fused.h"
#include "passes/kernel/gpu/kernel.h"
#include "passes/kernel/gpu/sequence.h"
#include "passes/kernel/inspector.h"
#include "passes/kernel/result_state.h"
#include "passes/plan/fields.h"
#include "passes/plan/pairs.h"
#include "passes/plan/shape_sizes.h"
#include "passes/support/names.h"
#include "targets/cpu/cpu.h"
#include "targets/ir/lines.h"

#include <ctype.h>
#include <stdlib.h>

static LLVMModuleRef new_module(const struct nest *nest, const char *name) {
  LLVMModuleRef module =
      LLVMModuleCreateWithNameInContext(name, LLVMGetModuleContext(nest->module));
  LLVMSetDataLayout(module, LLVMGetDataLayoutStr(nest->module));
  if (nest->options->lines)
    lines_enable(module, nest->location);
  return module;
}

static LLVMValueRef build_combiner(struct nest *nest, LLVMModuleRef module, const char *name) {
  LLVMTypeRef pointer = build_pointer_type(nest->builder);
  LLVMValueRef function =
      build_new_function(nest->builder, module, name, NULL, 2, (LLVMTypeRef[]){pointer, pointer});
  LLVMValueRef earlier = LLVMGetParam(function, 0);
  const struct partial *first = result_state_load(nest, earlier, 0);
  result_state_store(
      nest,
      result_state_combine(nest, first, result_state_load(nest, LLVMGetParam(function, 1), 0)),
      earlier, 0);
  LLVMBuildRetVoid(nest->builder);
  return function;
}

// Whether a level needs a kernel of its own, rather than that of the level below.
static bool gains_from(const struct nest *nest, enum stencil_cpu_level level) {
  bool has_vectors = !nest->is_huge && (!nest->wavefront || nest->loops.count > nest->band);
  bool is_too_slow_to_build = nest->is_long && arch.levels[level].is_slow_to_build;
  return level <= nest->options->widest && arch.levels[level].name && has_vectors &&
         !is_too_slow_to_build && !cpu_host_has(nest->host, level);
}

static void add_cpu_kernel(struct nest *nest, struct kernels *kernels, enum stencil_cpu_level level,
                           enum stencil_variant_flag flags, const char *suffix) {
  const char *name = arena_print(nest->arena, "%s%s", arch.levels[level].name, suffix);
  PUSH(nest->arena, kernels->cpu_variants, {name, flags, level});
  kernel_cpu_build(nest, kernels, name, level, flags);
}

static void build_cpu_kernels(struct nest *nest, struct kernels *kernels) {
  for (enum stencil_cpu_level level = 0; level < STENCIL_CPU_LEVELS; level++) {
    if (level != STENCIL_BASELINE && !gains_from(nest, level))
      continue;
    int vector_bytes = cpu_level_of(nest->host, level)->vector_bytes;
    add_cpu_kernel(nest, kernels, level, 0, "");
    if (nest->plan->bypassing && cpu_level_of(nest->host, level)->gains_by_bypassing)
      add_cpu_kernel(nest, kernels, level, STENCIL_BYPASSES, "_streaming");
    if (pairs_rows(nest, vector_bytes))
      add_cpu_kernel(nest, kernels, level, STENCIL_PAIRS, "_pairs");
    if (nest->plan->has_shortcuts && 2 * vector_bytes >= LINE_BYTES)
      add_cpu_kernel(nest, kernels, level, STENCIL_SHORTCUTS, "_shortcuts");
    if (nest->may_wait)
      add_cpu_kernel(nest, kernels, level, STENCIL_DROPS, "_dropping");
  }
}

// Profilers show this name.
static const char *name_entry(const struct nest *nest) {
  char *name =
      arena_print(nest->arena, "stencil_%.40s_%u", names_demangle(nest->arena, nest->host_name),
                  location_line(nest->location));
  for (char *at = name; *at; at++)
    *at = isascii(*at) && isalnum(*at) ? *at : '_';
  return name;
}

// Returns why there can be no such kernel, or null.
static const char *build_gpu_kernels(struct nest *nest, struct kernels *kernels,
                                     enum gpu_variant which) {
  const struct gpu_shape *shapes = nest->plan->shapes[which];
  LLVMModuleRef *modules = kernels->gpu[which];
  const char *why = NULL;
  for (int kind = 0; !why && kind < STENCIL_IMAGE_KINDS; kind++) {
    if (!shapes[kind].threads)
      continue;
    int same = 0;
    while (!shape_equals(&shapes[same], &shapes[kind]))
      same++;
    modules[kind] = same < kind ? modules[same] : new_module(nest, "gpu");
    if (same < kind)
      kernels->arguments[kind] = kernels->arguments[same];
    else if (which == GPU_SEQUENCE)
      why = sequence_build(nest, kernels, kind, modules[kind]) ? NULL : "";
    else
      why = (which == GPU_FUSED ? fused_build : kernel_gpu_build)(nest, kernels, &shapes[kind],
                                                                  modules[kind]);
  }
  return why;
}

static void free_gpu_modules(struct kernels *kernels, enum gpu_variant which) {
  for (int kind = 0; kind < STENCIL_IMAGE_KINDS; kind++)
    LLVMDisposeModule(variants_own_module(kernels, which, kind));
  memset(kernels->gpu[which], 0, sizeof kernels->gpu[which]);
}

// The nest keeps its other kernels if this one cannot be had.
static void build_sequence(struct nest *nest, struct kernels *kernels) {
  bool is_whole = true;
  EACH (stage, nest->plan->sequence->stages)
    is_whole &= !stage.nest->plan->why_no_gpu;
  if (is_whole && !build_gpu_kernels(nest, kernels, GPU_SEQUENCE))
    return;
  free_gpu_modules(kernels, GPU_SEQUENCE);
  memset(nest->plan->shapes[GPU_SEQUENCE], 0, sizeof nest->plan->shapes[GPU_SEQUENCE]);
}

void variants_build(struct nest *nest, struct kernels *kernels) {
  *kernels = (struct kernels){.words = {.nest = nest}, .cpu = new_module(nest, "cpu")};
  struct pairs *pairs = nest->plan->pairs;
  if (nest->plan->follows)
    kernels->words = *nest->plan->follows->words;
  if (pairs && pairs->second != nest)
    (pairs->words = NEW(nest->arena, struct words))->nest = pairs->second;
  LLVMSetTarget(kernels->cpu, LLVMGetTarget(nest->module));
  build_cpu_kernels(nest, kernels);
  EACH (array, nest->arrays)
    if (plan_bins(nest, array))
      plan_bins(nest, array)->word =
          words_for_form(&kernels->words, plan_bins(nest, array)->origin);
  kernels->kernel_words = kernels->words.count;

  kernels->entries[GPU_SWEEP] = name_entry(nest);
  kernels->entries[GPU_FUSED] = arena_print(nest->arena, "%s_fused", name_entry(nest));
  kernels->entries[GPU_SEQUENCE] = arena_print(nest->arena, "%s_sequence", name_entry(nest));
  for (int which = 0; which < GPU_SEQUENCE && !nest->plan->why_no_gpu; which++)
    nest->plan->why_no_gpu = build_gpu_kernels(nest, kernels, which);
  nest->plan->kernel_words = kernels->words.places;
  if (nest->plan->sequence && nest->plan->sequence->owner == nest)
    build_sequence(nest, kernels);

  kernels->words.places = (struct map){0};
  if (nest->probes.count)
    cpu_configure(inspector_build(nest, kernels, kernels->inspector = "inspect"), nest->host,
                  STENCIL_BASELINE);
  kernels->inspector_words = kernels->words.count - kernels->kernel_words;
  if (nest->state_words)
    cpu_configure(build_combiner(nest, kernels->cpu, kernels->combiner = "combine"), nest->host,
                  STENCIL_BASELINE);
  if (nest->term_bytes)
    cpu_configure(kernel_cpu_build_adder(nest, kernels->cpu, kernels->adder = "add"), nest->host,
                  STENCIL_BASELINE);
}

LLVMModuleRef variants_own_module(const struct kernels *kernels, enum gpu_variant which,
                                  enum stencil_image_kind kind) {
  for (enum stencil_image_kind earlier = 0; earlier < kind; earlier++)
    if (kernels->gpu[which][earlier] == kernels->gpu[which][kind])
      return NULL;
  return kernels->gpu[which][kind];
}

void variants_free(struct kernels *kernels) {
  LLVMDisposeModule(kernels->cpu);
  for (int which = 0; which < GPU_VARIANTS; which++)
    free_gpu_modules(kernels, which);
}

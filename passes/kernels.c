#include "passes/kernels.h"

#include "passes/state.h"
#include "targets/cpu.h"
#include "targets/lines.h"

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
  const struct partial *first = state_load(nest, earlier, 0);
  state_store(nest, state_combine(nest, first, state_load(nest, LLVMGetParam(function, 1), 0)),
              earlier, 0);
  LLVMBuildRetVoid(nest->builder);
  return function;
}

static void build_cpu_kernels(struct nest *nest, struct kernels *kernels) {
  for (enum stencil_cpu_level level = 0; level < STENCIL_CPU_LEVELS; level++) {
    // A wavefront has no vectors, and may not gain from a level that the host has already.
    bool is_new =
        level == STENCIL_BASELINE ||
        (level <= nest->options->widest && !(nest->is_long && level == STENCIL_AVX512) &&
         !cpu_host_has(nest->host, level) && (!nest->wavefront || nest->loops.count > nest->band));
    if (!is_new) {
      kernels->by_level[level] = kernels->by_level[level - 1];
      kernels->streaming[level] = kernels->streaming[level - 1];
      continue;
    }
    const char *name = cpu_level_name(level);
    kernel_cpu_build(nest, kernels, name, level, false);
    kernels->by_level[level] = kernels->streaming[level] = name;
    if (nest->streamed && (level != STENCIL_BASELINE || cpu_host_has(nest->host, STENCIL_AVX2))) {
      kernels->streaming[level] = name = arena_print(nest->arena, "%s_streaming", name);
      kernel_cpu_build(nest, kernels, name, level, true);
    }
  }
}

// Profilers show this name.
static const char *name_entry(const struct nest *nest) {
  char *name =
      arena_print(nest->arena, "stencil_%.40s_%u", nest->host_name, location_line(nest->location));
  for (char *at = name; *at; at++)
    *at = isascii(*at) && isalnum(*at) ? *at : '_';
  return name;
}

void kernels_build(struct nest *nest, struct kernels *kernels) {
  *kernels = (struct kernels){.words = {.nest = nest}, .cpu = new_module(nest, "cpu")};
  LLVMSetTarget(kernels->cpu, LLVMGetTarget(nest->module));
  build_cpu_kernels(nest, kernels);
  EACH (array, nest->arrays)
    if (array->bins)
      array->bins->word = words_for_form(&kernels->words, array->bins->origin);
  kernels->kernel_words = kernels->words.count;

  kernels->entry = name_entry(nest);
  if (!nest->why_no_gpu) {
    kernels->gpu = new_module(nest, "gpu");
    nest->why_no_gpu = kernel_gpu_build(nest, kernels);
  }

  kernels->words.places = (struct map){0};
  if (nest->probes.count)
    cpu_configure(inspector_build(nest, kernels, kernels->inspector = "inspect"), nest->host,
                  STENCIL_BASELINE);
  kernels->inspector_words = kernels->words.count - kernels->kernel_words;
  if (nest->state_words)
    cpu_configure(build_combiner(nest, kernels->cpu, kernels->combiner = "combine"), nest->host,
                  STENCIL_BASELINE);
}

void kernels_build_images(struct nest *nest, struct kernels *kernels) {
  const struct gpu_target_list *targets = &nest->options->targets;
  for (unsigned i = 0; !nest->why_no_gpu && i < targets->count; i++) {
    const struct gpu_target *target = &targets->items[i];
    struct gpu_image image = {
        .outcome = GPU_REFUSED,
        .reason = "it is too long to compile for each of the default chips; name the target"};
    if (!nest->is_long || target->named || target->kind != STENCIL_HSACO)
      image = gpu_build_image(target, kernels->gpu);
    PUSH(nest->arena, kernels->images, {target, image});
  }
}

void kernels_free(struct kernels *kernels) {
  EACH (item, kernels->images)
    free(item.image.bytes);
  LLVMDisposeModule(kernels->cpu);
  if (kernels->gpu)
    LLVMDisposeModule(kernels->gpu);
}

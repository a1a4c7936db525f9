#include "passes/emit/batch.h"

#include "passes/kernel/cpu/narrow.h"
#include "targets/cpu/cpu.h"

#include <inttypes.h>
#include <llvm-c/BitWriter.h>
#include <stdlib.h>

struct batch_entry {
  const char *key; // the same for tasks with the same product
  struct task *task;
};

static const char *digest(struct batch *batch, LLVMModuleRef module) {
  LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
  PUSH(batch->arena, batch->bitcodes, bitcode);
  const char *bytes = LLVMGetBufferStart(bitcode);
  uint64_t hashes[] = {1, 2};
  uint32_t word; // bitcode comes in those
  for (size_t at = 0, size = LLVMGetBufferSize(bitcode); at < size; at += sizeof word) {
    memcpy(&word, bytes + at, sizeof word);
    for (int lane = 0; lane < 2; lane++)
      hashes[lane] = hash_mix(hashes[lane], word);
  }
  return arena_print(batch->arena, "%016" PRIx64 "%016" PRIx64, hashes[0], hashes[1]);
}

// The product of an earlier task with this key, or else of `task`.
static const struct product *add_task(struct batch *batch, const char *key, struct task *task) {
  EACH (entry, batch->entries)
    if (!strcmp(entry.key, key))
      return &entry.task->product;
  PUSH(batch->arena, batch->entries, {key, task});
  return &task->product;
}

static void add_function(struct batch *batch, struct kernels *kernels, const char *name) {
  if (!name)
    return;
  struct cpu_task *task = NEW(batch->arena, struct cpu_task);
  *task = (struct cpu_task){.task = cpu_new_task(),
                            .module = kernels->cpu,
                            .bitcode = batch->bitcodes.items[batch->bitcodes.count - 1],
                            .function = name,
                            .prefix = kernels->prefix,
                            .prepare = narrow};
  const struct product *product =
      add_task(batch, arena_print(batch->arena, "%s%s", kernels->prefix, name), &task->task);
  PUSH(batch->arena, kernels->assembly, product);
  kernels->is_repeat = product != &task->task.product;
}

// They are named for their contents, so that equal ones, in one object or in many, are one.
static void add_cpu_kernels(struct batch *batch, struct kernels *kernels) {
  kernels->prefix = arena_print(batch->arena, "__%s_%s_", kernels->entries[GPU_SWEEP],
                                digest(batch, kernels->cpu));
  EACH (variant, kernels->cpu_variants)
    add_function(batch, kernels, variant.name);
  add_function(batch, kernels, kernels->inspector);
  add_function(batch, kernels, kernels->combiner);
  add_function(batch, kernels, kernels->adder);
}

static void add_images(struct batch *batch, struct nest *nest, struct kernels *kernels,
                       enum gpu_variant which) {
  static const struct product too_long = {
      .outcome = PRODUCT_REFUSED,
      .reason = "it is too long to compile for each of the default chips; name the target"};
  const struct gpu_target_list *targets = &nest->options->targets;
  const char *digests[STENCIL_IMAGE_KINDS] = {0};
  for (unsigned i = 0; i < targets->count; i++) {
    const struct gpu_target *target = &targets->items[i];
    LLVMModuleRef module = kernels->gpu[which][target->kind];
    if (!module)
      continue;
    const struct product *image = &too_long;
    if (!nest->is_long || target->named || target->kind != STENCIL_HSACO) {
      if (!digests[target->kind])
        digests[target->kind] = digest(batch, module);
      struct gpu_task *task = NEW(batch->arena, struct gpu_task);
      *task = gpu_new_task(target, module);
      image = add_task(batch, arena_print(batch->arena, "%s %u", digests[target->kind], i),
                       &task->task);
    }
    PUSH(batch->arena, kernels->images, {target, which, image});
  }
}

void batch_add(struct batch *batch, struct nest *nest, struct kernels *kernels) {
  for (int which = 0; which < GPU_VARIANTS && !nest->plan->why_no_gpu; which++)
    add_images(batch, nest, kernels, which);
  add_cpu_kernels(batch, kernels);
}

// The workers begin with what the compiler cannot do itself.
void batch_compile(struct batch *batch) {
  LIST(struct task *) tasks = {0};
  for (int anywhere = 0; anywhere < 2; anywhere++)
    EACH (entry, batch->entries)
      if (entry_at >= batch->compiled && (entry.task->place == TASK_ANYWHERE) == anywhere)
        PUSH(batch->arena, tasks, entry.task);
  if (tasks.count)
    workers_run(tasks.items, (size_t)tasks.count);
  batch->compiled = batch->entries.count;
  EACH (bitcode, batch->bitcodes)
    LLVMDisposeMemoryBuffer(bitcode);
  batch->bitcodes = (typeof(batch->bitcodes)){0};
}

void batch_free(struct batch *batch) {
  EACH (entry, batch->entries)
    free(entry.task->product.bytes);
}

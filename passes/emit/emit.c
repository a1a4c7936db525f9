#include "passes/emit/emit.h"

#include "passes/emit/descriptor.h"
#include "passes/emit/print.h"
#include "passes/emit/site.h"
#include "passes/emit/variants.h"
#include "passes/kernel/cpu/narrow.h"
#include "passes/support/bridge.h"
#include "targets/cpu/assembly.h"
#include "targets/cpu/cpu.h"

#include <errno.h>
#include <inttypes.h>
#include <llvm-c/BitWriter.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static void diagnose(const struct nest *nest, enum diagnostic_kind kind, const char *name,
                     const char *message) {
  bridge_diagnose(kind, nest->host, nest->location, name, message);
}

static void make_directories(char *path) {
  for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
    *slash = 0;
    mkdir(path, 0777);
    *slash = '/';
  }
}

// DIRECTORY/source.function.line.column.SUFFIX
static bool dump_file(const struct nest *nest, const char *suffix, const char *bytes, size_t size) {
  size_t length;
  const char *source = LLVMGetSourceFileName(nest->module, &length);
  source = arena_print(nest->arena, "/%.*s", (int)length, source);
  source = strrchr(source, '/') + 1;
  const char *dot = strrchr(source, '.');
  char *path = arena_print(nest->arena, "%s/%.*s.%s.%u.%u.%s", nest->options->dump_directory,
                           dot ? (int)(dot - source) : (int)strlen(source), source, nest->host_name,
                           location_line(nest->location), location_column(nest->location), suffix);
  make_directories(path);
  FILE *file = fopen(path, "wb");
  bool written = file && fwrite(bytes, 1, size, file) == size;
  if (file && fclose(file) == 0 && written)
    return true;
  diagnose(nest, DIAGNOSE_ERROR, "dump",
           arena_print(nest->arena, "cannot write '%s': %s", path, strerror(errno)));
  return false;
}

static bool dump_text(const struct nest *nest, const char *suffix, const char *text) {
  return dump_file(nest, suffix, text, strlen(text));
}

// The neutral kernels have the plain suffix for the first target, and its name for any that
// differs.
static void dump(struct nest *nest, const struct kernels *kernels) {
  bool going =
      dump_text(nest, "txt",
                arena_print(nest->arena, "%s%s", print_description(nest), print_plan(nest))) &&
      dump_text(nest, "cpu.ll", print_module(nest->arena, kernels->cpu));
  struct map dumped = {0};
  EACH (item, kernels->images) {
    static const char *const infixes[GPU_VARIANTS] = {"", "fused.", "sequence."};
    const char *which = infixes[item.which], *chip = item.target->chip->name;
    LLVMModuleRef neutral = kernels->gpu[item.which][item.target->kind];
    bool is_first = !item_at || kernels->images.items[item_at - 1].which != item.which;
    if (going && !map_get(&dumped, neutral))
      going = dump_text(nest,
                        arena_print(nest->arena, "%s%s.ll", which,
                                    is_first ? "gpu" : gpu_target_name(item.target)),
                        print_module(nest->arena, neutral));
    map_put(nest->arena, &dumped, neutral, neutral);
    if (going && item.image.outcome == GPU_BUILT)
      going = dump_file(nest,
                        arena_print(nest->arena, "%s%s%s%s", which, chip, *chip ? "." : "",
                                    gpu_target_extension(item.target)),
                        item.image.bytes, item.image.size);
  }
}

static void report(struct nest *nest, const struct kernels *kernels, int lanes) {
  const char *targets = "cpu", *said = "";
  EACH (item, kernels->images) {
    const char *name = gpu_target_name(item.target);
    if (item.image.outcome == GPU_BUILT) {
      if (!strstr(targets, name))
        APPEND(nest->arena, targets, ", %s", name);
      continue;
    }
    const char *message =
        arena_print(nest->arena, "this nest has no %s kernel: %s", name, item.image.reason);
    if (item.which != GPU_SWEEP && !strstr(said, message))
      message =
          arena_print(nest->arena, "this nest has no fused %s kernel: %s", name, item.image.reason);
    bool is_error = item.image.outcome == GPU_TOOLS_MISSING && item.target->named;
    if (!strstr(said, message))
      diagnose(nest, is_error ? DIAGNOSE_ERROR : DIAGNOSE_MISSED, "target", message);
    APPEND(nest->arena, said, "%s", message);
  }
  if (nest->plan->why_no_gpu && nest->options->targets.count)
    diagnose(nest, DIAGNOSE_MISSED, "target",
             arena_print(nest->arena, "this nest has no GPU kernel: %s", nest->plan->why_no_gpu));
  diagnose(
      nest, DIAGNOSE_PASSED, "accelerated",
      arena_print(nest->arena, "nest accelerated for %s: %s", targets, print_summary(nest, lanes)));
}

// Kernels are named for their contents, so that equal ones, in one object or in many, are one.
static const char *embed_kernels(struct nest *nest, const struct kernels *kernels, int *lanes) {
  LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(kernels->cpu);
  uint64_t hashes[] = {1, 2};
  for (size_t i = 0; i < LLVMGetBufferSize(bitcode); i++)
    for (int lane = 0; lane < 2; lane++)
      hashes[lane] = hash_mix(hashes[lane], (unsigned char)LLVMGetBufferStart(bitcode)[i]);
  const char *prefix = arena_print(nest->arena, "__%s_%016" PRIx64 "%016" PRIx64 "_",
                                   kernels->entries[GPU_SWEEP], hashes[0], hashes[1]);
  if (!assembly_is_embedded(nest->module, prefix)) {
    char *error = NULL, *text = cpu_compile(bitcode, prefix, narrow, lanes, &error);
    if (!text) {
      diagnose(nest, DIAGNOSE_WARNING, "internal",
               arena_print(nest->arena,
                           "this loop is not accelerated, because of a fault in the plugin: %s",
                           error));
      prefix = NULL;
    } else {
      assembly_embed(nest->module, text);
    }
    free(text);
    free(error);
  }
  LLVMDisposeMemoryBuffer(bitcode);
  return prefix;
}

void emit(struct nest *nest, struct kernels *kernels, bool quiet) {
  variants_start_images(nest, kernels);
  int lanes = STENCIL_NONE;
  const char *prefix = embed_kernels(nest, kernels, &lanes);
  variants_finish_images(kernels);
  if (prefix)
    site_build(nest, kernels, descriptor_emit(nest, kernels, prefix));
  if (prefix && !quiet)
    report(nest, kernels, lanes);
  if (!quiet && nest->options->dump_directory)
    dump(nest, kernels);
}

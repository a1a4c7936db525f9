#include "passes/emit/emit.h"

#include "passes/emit/descriptor.h"
#include "passes/emit/print.h"
#include "passes/emit/site.h"
#include "passes/support/bridge.h"
#include "targets/cpu/assembly.h"

#include <errno.h>
#include <stdio.h>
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
    if (going && item.image->outcome == PRODUCT_BUILT)
      going = dump_file(nest,
                        arena_print(nest->arena, "%s%s%s%s", which, chip, *chip ? "." : "",
                                    gpu_target_extension(item.target)),
                        item.image->bytes, item.image->size);
  }
}

static void report(struct nest *nest, const struct kernels *kernels, int lanes) {
  const char *targets = "cpu", *said = "";
  EACH (item, kernels->images) {
    const char *name = gpu_target_name(item.target);
    if (item.image->outcome == PRODUCT_BUILT) {
      if (!strstr(targets, name))
        APPEND(nest->arena, targets, ", %s", name);
      continue;
    }
    const char *message =
        arena_print(nest->arena, "this nest has no %s kernel: %s", name, item.image->reason);
    if (item.which != GPU_SWEEP && !strstr(said, message))
      message = arena_print(nest->arena, "this nest has no fused %s kernel: %s", name,
                            item.image->reason);
    bool is_error = item.image->outcome == PRODUCT_LACKS_TOOLS && item.target->named;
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

// The most lanes of any CPU kernel, or none after a fault.
static int embed_kernels(struct nest *nest, const struct kernels *kernels) {
  int lanes = 0;
  EACH (product, kernels->assembly) {
    if (product->outcome != PRODUCT_BUILT) {
      diagnose(nest, DIAGNOSE_WARNING, "internal",
               arena_print(nest->arena,
                           "this loop is not accelerated, because of a fault in the plugin: %s",
                           product->reason));
      return STENCIL_NONE;
    }
    lanes = product->lanes > lanes ? product->lanes : lanes;
  }
  EACH (product, kernels->assembly)
    if (!kernels->is_repeat)
      assembly_embed(nest->module, product->bytes);
  return lanes;
}

void emit(struct nest *nest, struct kernels *kernels, bool quiet) {
  int lanes = embed_kernels(nest, kernels);
  if (lanes != STENCIL_NONE)
    site_build(nest, kernels, descriptor_emit(nest, kernels));
  if (lanes != STENCIL_NONE && !quiet)
    report(nest, kernels, lanes);
  if (!quiet && nest->options->dump_directory)
    dump(nest, kernels);
}

// Builds the images of a neutral kernel:  build-image TARGETS KERNEL.ll PREFIX
//
// TARGETS is the value of the `targets` flag, or "default". Each image goes to
// PREFIX[.chip].extension and each outcome to stdout; with TIME set, the seconds too.
// The status is 1 unless every image was built, and 2 for bad arguments.
#include "targets/gpu.h"

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static _Noreturn void die(const char *message) {
  fprintf(stderr, "build-image: %s\n", message);
  exit(2);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void write_image(const char *prefix, const struct gpu_target *target,
                        const struct gpu_image *image) {
  char *path;
  if (asprintf(&path, "%s%s%s.%s", prefix, *target->chip ? "." : "", target->chip,
               gpu_target_extension(target)) < 0)
    die("out of memory");
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(image->bytes, image->size, 1, file) != 1 || fclose(file) != 0)
    die("cannot write the image");
  free(path);
}

static bool build(const struct gpu_target *target, LLVMModuleRef neutral, const char *prefix) {
  double start = now();
  struct gpu_image image = gpu_build_image(target, neutral);
  printf("%s%s%s%s: ", gpu_target_name(target), *target->chip ? ":" : "", target->chip,
         target->named ? "" : " (default)");
  if (getenv("TIME"))
    printf("%.3f s: ", now() - start);
  if (image.outcome == GPU_BUILT) {
    if (target->kind == STENCIL_PTX && strlen(image.bytes) != image.size)
      die("the PTX is not followed by a zero");
    write_image(prefix, target, &image);
    puts("built");
  } else {
    printf("%s: %s\n", image.outcome == GPU_REFUSED ? "refused" : "tools missing", image.reason);
  }
  free(image.bytes);
  return image.outcome == GPU_BUILT;
}

int main(int argc, char **argv) {
  if (argc != 4)
    die("usage: build-image TARGETS KERNEL.ll PREFIX");
  char error[GPU_MESSAGE_SIZE], *message;
  struct gpu_target_list targets;
  if (!gpu_parse_targets(strcmp(argv[1], "default") == 0 ? NULL : argv[1], &targets, error))
    die(error);

  LLVMInitializeAllTargetInfos();
  LLVMInitializeAllTargets();
  LLVMInitializeAllTargetMCs();
  LLVMInitializeAllAsmPrinters();
  LLVMContextRef context = LLVMContextCreate();
  LLVMMemoryBufferRef text;
  LLVMModuleRef neutral;
  if (LLVMCreateMemoryBufferWithContentsOfFile(argv[2], &text, &message) ||
      LLVMParseIRInContext2(context, text, &neutral, &message))
    die(message);

  char *before = LLVMPrintModuleToString(neutral);
  bool all_built = true;
  for (unsigned i = 0; i < targets.count; i++)
    all_built &= build(&targets.items[i], neutral, argv[3]);
  char *after = LLVMPrintModuleToString(neutral);
  if (strcmp(before, after) != 0)
    die("the neutral kernel was changed");
  LLVMDisposeMessage(before);
  LLVMDisposeMessage(after);
  LLVMDisposeMemoryBuffer(text);
  LLVMContextDispose(context);
  return !all_built;
}

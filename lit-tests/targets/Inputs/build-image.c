// Builds the images of a neutral kernel:  build-image TARGETS KERNEL.ll PREFIX
//
// TARGETS is the value of the `targets` flag, or "default". Each image goes to
// PREFIX[.chip].extension and each outcome to stdout.
// If $ARITHMETIC is set, each outcome is followed by the image's kinds of arithmetic.
// With "arithmetic" for TARGETS it only prints those of the function named PREFIX.
// The status is 1 unless every image was built, and 2 for bad arguments.
#include "targets/ir/newer_llvm.h"
#include "targets/spirv/spirv.h"
#include "targets/target_list.h"

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void die(const char *message) {
  fprintf(stderr, "build-image: %s\n", message);
  exit(2);
}

static void write_image(const char *prefix, const struct gpu_target *target,
                        const struct product *image) {
  char *path;
  if (asprintf(&path, "%s%s%s.%s", prefix, *target->chip->name ? "." : "", target->chip->name,
               gpu_target_extension(target)) < 0)
    die("out of memory");
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(image->bytes, image->size, 1, file) != 1 || fclose(file) != 0)
    die("cannot write the image");
  free(path);
}

static bool deliver(const struct gpu_task *request, const char *prefix) {
  const struct gpu_target *target = request->target;
  struct product image = request->task.product;
  printf("%s%s%s%s: ", gpu_target_name(target), *target->chip->name ? ":" : "", target->chip->name,
         target->named ? "" : " (default)");
  if (image.outcome == PRODUCT_BUILT) {
    if (target->kind == STENCIL_PTX && strlen(image.bytes) != image.size)
      die("the PTX is not followed by a zero");
    write_image(prefix, target, &image);
    puts("built");
    if (getenv("ARITHMETIC"))
      printf("arithmetic %d\n", (int)image.arithmetic);
  } else {
    printf("%s: %s\n", image.outcome == PRODUCT_REFUSED ? "refused" : "tools missing",
           image.reason);
  }
  free(image.bytes);
  return image.outcome == PRODUCT_BUILT;
}

int main(int argc, char **argv) {
  if (argc != 4)
    die("usage: build-image TARGETS KERNEL.ll PREFIX");
  LLVMInitializeAllTargetInfos();
  LLVMInitializeAllTargets();
  LLVMInitializeAllTargetMCs();
  LLVMInitializeAllAsmPrinters();
  char error[REASON_SIZE], *message;
  struct gpu_target_list targets = {0};
  bool only_arithmetic = strcmp(argv[1], "arithmetic") == 0;
  if (!only_arithmetic &&
      !target_list_parse(strcmp(argv[1], "default") == 0 ? NULL : argv[1], &targets, error))
    die(error);

  LLVMContextRef context = LLVMContextCreate();
  LLVMMemoryBufferRef text;
  LLVMModuleRef neutral;
  if (LLVMCreateMemoryBufferWithContentsOfFile(argv[2], &text, &message) ||
      LLVMParseIRInContext2(context, text, &neutral, &message))
    die(message);
  if (only_arithmetic)
    printf("%d\n", (int)spirv_arithmetic(LLVMGetNamedFunction(neutral, argv[3])));

  struct gpu_task requests[GPU_MAX_TARGETS];
  struct task *tasks[GPU_MAX_TARGETS];
  for (unsigned i = 0; i < targets.count; i++) {
    requests[i] = gpu_new_task(&targets.items[i], neutral);
    tasks[i] = &requests[i].task;
  }
  workers_run(tasks, targets.count);
  bool all_built = true;
  for (unsigned i = 0; i < targets.count; i++)
    all_built &= deliver(&requests[i], argv[3]);
  LLVMDisposeMemoryBuffer(text);
  LLVMContextDispose(context);
  return !all_built;
}

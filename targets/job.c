// Failing, visiting, running passes and emitting: what every step of a job needs.
#include "targets/job.h"

#include <errno.h>
#include <fcntl.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void fail(struct job *job, enum gpu_outcome outcome, const char *format, va_list arguments) {
  if (!job_ok(job))
    return;
  job->image.outcome = outcome;
  vsnprintf(job->image.reason, sizeof job->image.reason, format, arguments);
  job->image.reason[strcspn(job->image.reason, "\n")] = '\0';
}

bool job_refuse(struct job *job, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail(job, GPU_REFUSED, format, arguments);
  va_end(arguments);
  return false;
}

bool job_lacks_tool(struct job *job, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail(job, GPU_TOOLS_MISSING, format, arguments);
  va_end(arguments);
  return false;
}

// Returns the number of instructions, and stores them unless `list` is null.
static size_t list_instructions(LLVMValueRef function, LLVMValueRef *list) {
  size_t count = 0;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
         at = LLVMGetNextInstruction(at), count++)
      if (list)
        list[count] = at;
  return count;
}

size_t job_count_instructions(const struct job *job) {
  return list_instructions(job->kernel, NULL);
}

bool job_visit(struct job *job, void (*visit)(struct job *job, LLVMValueRef instruction)) {
  LLVMValueRef *list = calloc(job_count_instructions(job) + 1, sizeof(LLVMValueRef));
  if (!list)
    return job_refuse(job, "the compiler is out of memory");
  list_instructions(job->kernel, list);
  for (LLVMValueRef *at = list; *at && job_ok(job); at++) {
    LLVMPositionBuilderBefore(job->builder, *at);
    visit(job, *at);
  }
  free(list);
  return job_ok(job);
}

bool job_run_passes(struct job *job, const char *pipeline) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMPassBuilderOptionsSetLoopVectorization(options, false);
  LLVMPassBuilderOptionsSetSLPVectorization(options, false);
  LLVMPassBuilderOptionsSetLoopInterleaving(options, false);
  LLVMTargetMachineRef machine = *LLVMGetTarget(job->module) ? job->machine : NULL;
  LLVMErrorRef error = LLVMRunPasses(job->module, pipeline, machine, options);
  LLVMDisposePassBuilderOptions(options);
  if (error) {
    char *message = LLVMGetErrorMessage(error);
    job_lacks_tool(job, "LLVM lacks a pass: %s", message);
    LLVMDisposeErrorMessage(message);
  }
  return job_ok(job);
}

bool job_set_image(struct job *job, const char *bytes, size_t size) {
  char *copy = calloc(size + 1, 1);
  if (!copy)
    return job_refuse(job, "the compiler is out of memory");
  free(job->image.bytes);
  job->image.bytes = memcpy(copy, bytes, size);
  job->image.size = size;
  return job_ok(job);
}

static bool check_module(struct job *job) {
  char *message = NULL;
  if (LLVMVerifyModule(job->module, LLVMReturnStatusAction, &message))
    job_refuse(job, "its lowered kernel is malformed: %s", message);
  LLVMDisposeMessage(message);
  return job_ok(job);
}

bool job_emit(struct job *job, LLVMCodeGenFileType type) {
  if (!check_module(job))
    return false;
  char *message = NULL;
  LLVMMemoryBufferRef output;
  if (LLVMTargetMachineEmitToMemoryBuffer(job->machine, job->module, type, &message, &output)) {
    job_lacks_tool(job, "LLVM cannot write %s code: %s", job->backend->name, message);
    LLVMDisposeMessage(message);
    return false;
  }
  job_set_image(job, LLVMGetBufferStart(output), LLVMGetBufferSize(output));
  LLVMDisposeMemoryBuffer(output);
  return job_ok(job);
}

// Sends the outcome and then the image. clang's handlers would carry on after a crash.
__attribute__((noreturn)) static void emit_as_child(struct job *job, LLVMCodeGenFileType type,
                                                    int pipe) {
  for (int number = 1; number < NSIG; number++)
    signal(number, SIG_DFL);
  LLVMResetFatalErrorHandler();
  job_emit(job, type);
  FILE *out = fdopen(pipe, "w");
  bool sent = out && fwrite(&job->image, sizeof job->image, 1, out) &&
              (!job_ok(job) || fwrite(job->image.bytes, job->image.size, 1, out)) &&
              fflush(out) == 0;
  _exit(sent ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool receive_image(struct job *job, FILE *in) {
  struct gpu_image image;
  if (!in || !fread(&image, sizeof image, 1, in))
    return false;
  image.bytes = image.outcome == GPU_BUILT ? calloc(image.size + 1, 1) : NULL;
  free(job->image.bytes);
  job->image = image;
  return !job_ok(job) || (image.bytes && fread(image.bytes, image.size, 1, in));
}

bool job_emit_apart(struct job *job, LLVMCodeGenFileType type) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return job_refuse(job, "the compiler cannot open a pipe: %s", strerror(errno));
  pid_t child = fork();
  if (child == 0)
    emit_as_child(job, type, ends[1]);
  close(ends[1]);
  FILE *in = fdopen(ends[0], "r");
  if (!receive_image(job, in))
    job_refuse(job, "LLVM's %s back end failed on it", job->backend->name);
  if (in)
    fclose(in);
  else
    close(ends[0]);
  while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
  }
  return job_ok(job);
}

// Failing, visiting, running passes and emitting: what every step of a job needs.
#include "targets/gpu/job_builder.h"

#include <limits.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool job_fail(struct job *job, enum product_outcome outcome, const char *format, ...) {
  if (!job_ok(job))
    return false;
  job->image.outcome = outcome;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(job->image.reason, sizeof job->image.reason, format, arguments);
  va_end(arguments);
  job->image.reason[strcspn(job->image.reason, "\n")] = '\0';
  return false;
}

bool job_visit(struct job *job, void (*visit)(struct job *job, LLVMValueRef instruction)) {
  LLVMValueRef *list = calloc(count_instructions(job->kernel) + 1, sizeof(LLVMValueRef)),
               *end = list;
  if (!list)
    return job_refuse(job, "the compiler is out of memory");
  EACH_BLOCK (block, job->kernel)
    EACH_INSTRUCTION (at, block)
      *end++ = at;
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

bool job_verify(struct job *job, LLVMModuleRef module, const char *what) {
  char *message = NULL;
  if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
    job_refuse(job, "its %s is malformed: %s", what, message);
  LLVMDisposeMessage(message);
  return job_ok(job);
}

bool job_emit(struct job *job, LLVMCodeGenFileType type) {
  char *message = NULL;
  if (job_verify(job, job->module, "lowered kernel") &&
      LLVMTargetMachineEmitToMemoryBuffer(job->machine, job->module, type, &message, &job->output))
    job_lacks_tool(job, "LLVM cannot write %s code: %s", job->backend->name, message);
  LLVMDisposeMessage(message);
  return job_ok(job);
}

LLVMMemoryBufferRef read_file(const char *directory, const char *name) {
  char path[PATH_MAX], *message;
  LLVMMemoryBufferRef contents = NULL;
  if (snprintf(path, sizeof path, "%s/%s", directory, name) < PATH_MAX &&
      LLVMCreateMemoryBufferWithContentsOfFile(path, &contents, &message))
    LLVMDisposeMessage(message);
  return contents;
}

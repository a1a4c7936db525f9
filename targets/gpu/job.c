// Failing, visiting, running passes and emitting: what every step of a job needs.
#include "targets/gpu/job.h"

#include "targets/ir/ir.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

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
  EACH_BLOCK (block, function)
    EACH_INSTRUCTION (at, block) {
      if (list)
        list[count] = at;
      count++;
    }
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

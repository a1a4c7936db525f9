// Inlines functions from bitcode libraries: our exact one, which is embedded, and libclc.
#include "targets/emit.h"
#include "targets/steps.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <stdio.h>
#include <stdlib.h>

#define EXACT_PREFIX "__stencil_exact_"
#define EXACT_MARK "stencil-exact"

#define EMBED(name, file)                                                                          \
  __asm__(".pushsection .rodata\n.balign 16\n" #name ":\n"                                         \
          ".incbin \"" BITCODE_DIRECTORY "/" file "\"\n" #name "_end:\n.popsection");              \
  extern __attribute__((visibility("hidden"))) const char(name)[], name##_end[]

EMBED(exact_float, "exact32.bc");
EMBED(exact_double, "exact64.bc");

void remove_function_attributes(LLVMValueRef function) {
  unsigned count = LLVMGetAttributeCountAtIndex(function, LLVMAttributeFunctionIndex);
  LLVMAttributeRef attributes[count + 1];
  LLVMGetAttributesAtIndex(function, LLVMAttributeFunctionIndex, attributes);
  for (unsigned i = 0; i < count; i++) {
    if (LLVMIsStringAttribute(attributes[i])) {
      unsigned length;
      const char *name = LLVMGetStringAttributeKind(attributes[i], &length);
      LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, length);
    } else {
      LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                     LLVMGetEnumAttributeKind(attributes[i]));
    }
  }
}

// Links what the kernel needs of `bitcode`, and frees it. Only the needed bodies are parsed.
static bool link_needed(struct job *job, LLVMMemoryBufferRef bitcode) {
  LLVMModuleRef library;
  if (LLVMGetBitcodeModuleInContext2(job->context, bitcode, &library))
    return false;
  LLVMSetTarget(library, LLVMGetTarget(job->module));
  LLVMSetDataLayout(library, LLVMGetDataLayoutStr(job->module));
  for (LLVMValueRef at = LLVMGetFirstFunction(library); at; at = LLVMGetNextFunction(at))
    if (!LLVMIsDeclaration(at) && LLVMGetLinkage(at) == LLVMExternalLinkage)
      LLVMSetLinkage(at, LLVMLinkOnceODRLinkage);
  return !LLVMLinkModules2(job->module, library);
}

static bool inline_linked(struct job *job) {
  for (LLVMValueRef at = LLVMGetFirstFunction(job->module); at; at = LLVMGetNextFunction(at)) {
    if (at == job->kernel || LLVMIsDeclaration(at))
      continue;
    LLVMSetLinkage(at, LLVMInternalLinkage);
    remove_function_attributes(at);
    add_flag(job, at, "alwaysinline");
  }
  for (LLVMValueRef at = LLVMGetFirstGlobal(job->module); at; at = LLVMGetNextGlobal(at))
    if (!LLVMIsDeclaration(at))
      LLVMSetLinkage(at, LLVMInternalLinkage);
  return job_run_passes(job, "always-inline,globaldce");
}

// A function that is called and neither defined nor an intrinsic, with this prefix, or null.
static LLVMValueRef find_undefined(struct job *job, const char *prefix) {
  for (LLVMValueRef at = LLVMGetFirstFunction(job->module); at; at = LLVMGetNextFunction(at))
    if (LLVMIsDeclaration(at) && !LLVMGetIntrinsicID(at) && LLVMGetFirstUse(at) &&
        strncmp(name_of(at), prefix, strlen(prefix)) == 0)
      return at;
  return NULL;
}

LLVMValueRef call_exact_library(struct job *job, const char *name, LLVMTypeRef real,
                                LLVMTypeRef result, LLVMValueRef *arguments, unsigned count) {
  char symbol[64];
  snprintf(symbol, sizeof symbol, EXACT_PREFIX "%s%s", name, real == job->f32 ? "f" : "");
  LLVMValueRef call = emit_call(job, symbol, result, arguments, count);
  LLVMAddTargetDependentFunctionAttr(LLVMGetCalledValue(call), EXACT_MARK, "");
  return call;
}

bool is_exact_function(LLVMValueRef function) {
  return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, EXACT_MARK,
                                       strlen(EXACT_MARK));
}

static bool link_embedded(struct job *job, const char *start, const char *end) {
  return link_needed(job, LLVMCreateMemoryBufferWithMemoryRange(start, end - start, "", false));
}

bool link_exact_library(struct job *job) {
  if (!find_undefined(job, EXACT_PREFIX))
    return true;
  if (!link_embedded(job, exact_float, exact_float_end) ||
      !link_embedded(job, exact_double, exact_double_end) || find_undefined(job, EXACT_PREFIX))
    return job_refuse(job, "the exact library does not link");
  return inline_linked(job);
}

static LLVMMemoryBufferRef read_library(const char *directory, const char *file) {
  char *path, *message = NULL;
  LLVMMemoryBufferRef contents = NULL;
  if (asprintf(&path, "%s/%s", directory, file) < 0)
    return NULL;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &contents, &message))
    LLVMDisposeMessage(message);
  free(path);
  return contents;
}

static LLVMMemoryBufferRef find_libclc(const char *file) {
  static const char *const directories[] = {LLVM_TOOLS "/../share/clc", "/usr/lib/clc",
                                            "/usr/lib64/clc", "/usr/share/clc"};
  const char *chosen = getenv("STENCIL_LIBCLC");
  if (chosen && *chosen)
    return read_library(chosen, file);
  LLVMMemoryBufferRef contents = NULL;
  for (size_t i = 0; !contents && i < sizeof directories / sizeof *directories; i++)
    contents = read_library(directories[i], file);
  return contents;
}

bool link_libclc(struct job *job) {
  const char *file = job->backend->libclc;
  if (!file || !find_undefined(job, ""))
    return true;
  LLVMMemoryBufferRef bitcode = find_libclc(file);
  if (!bitcode)
    return job_lacks_tool(job, "libclc's %s is not installed (package libclc-22)", file);
  if (!link_needed(job, bitcode)) {
    job->image.outcome = GPU_BUILT; // LLVM's own complaint does not name the file
    return job_lacks_tool(job, "libclc's %s is damaged or for another LLVM", file);
  }
  if (!inline_linked(job))
    return false;
  LLVMValueRef missing = find_undefined(job, "");
  return !missing || job_lacks_tool(job, "libclc's %s lacks '%s'", file, name_of(missing));
}

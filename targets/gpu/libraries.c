// Inlines functions from bitcode libraries: our exact one, which is embedded, and libclc.
#include "targets/arch/arch.h"
#include "targets/gpu/lowering.h"

#include <llvm-c/BitWriter.h>
#include <stdio.h>
#include <stdlib.h>

#define EXACT_PREFIX "__stencil_exact_"
#define EXACT_MARK "stencil-exact"

#define EMBED(name, file)                                                                          \
  __asm__(".pushsection .rodata\n.balign 16\n" #name ":\n"                                         \
          ".incbin \"" BITCODE_DIRECTORY "/" file "\"\n" #name "_end:\n.popsection");              \
  extern __attribute__((visibility("hidden"))) const char(name)[], name##_end[]

EMBED(x86_64_float, "exact32.x86_64.bc");
EMBED(x86_64_double, "exact64.x86_64.bc");
EMBED(aarch64_float, "exact32.aarch64.bc");
EMBED(aarch64_double, "exact64.aarch64.bc");

static const struct {
  const char *start, *end;
} exact_libraries[ARCHS][2] = {
    [ARCH_X86_64] = {{x86_64_float, x86_64_float_end}, {x86_64_double, x86_64_double_end}},
    [ARCH_AARCH64] = {{aarch64_float, aarch64_float_end}, {aarch64_double, aarch64_double_end}}};

static bool inline_linked(struct job *job) {
  for (LLVMValueRef at = LLVMGetFirstFunction(job->module); at; at = LLVMGetNextFunction(at)) {
    if (at == job->kernel || LLVMIsDeclaration(at))
      continue;
    LLVMSetLinkage(at, LLVMInternalLinkage);
    remove_function_attributes(at);
    ir_add_attribute(at, "alwaysinline", 0);
  }
  for (LLVMValueRef at = LLVMGetFirstGlobal(job->module); at; at = LLVMGetNextGlobal(at))
    if (!LLVMIsDeclaration(at))
      LLVMSetLinkage(at, LLVMInternalLinkage);
  return job_run_passes(job, "always-inline,globaldce");
}

static bool is_undefined(LLVMValueRef function) {
  return LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function) && LLVMGetFirstUse(function);
}

static LLVMValueRef find_undefined(struct job *job, const char *prefix) {
  for (LLVMValueRef at = LLVMGetFirstFunction(job->module); at; at = LLVMGetNextFunction(at))
    if (is_undefined(at) && strncmp(ir_name(at), prefix, strlen(prefix)) == 0)
      return at;
  return NULL;
}

LLVMValueRef call_exact_library(struct job *job, const char *name, LLVMTypeRef real,
                                LLVMTypeRef result, LLVMValueRef *arguments, unsigned count) {
  char symbol[64];
  snprintf(symbol, sizeof symbol, EXACT_PREFIX "%s%s", name, real == job->f32 ? "f" : "");
  LLVMValueRef call = emit_call(job, symbol, result, arguments, count);
  ir_set_string_attribute(LLVMGetCalledValue(call), EXACT_MARK, "");
  return call;
}

bool is_exact_function(LLVMValueRef function) {
  return ir_has_mark(function, EXACT_MARK);
}

static bool link_from_memory(struct job *job, const char *bitcode, size_t size) {
  return ir_link_needed(job->module,
                        LLVMCreateMemoryBufferWithMemoryRange(bitcode, size, "", false));
}

// The library declares these constants, and the optimiser folds them.
static void define_host_result(struct job *job, const char *name, int64_t value) {
  LLVMValueRef global = LLVMGetNamedGlobal(job->module, name);
  if (global)
    LLVMSetInitializer(global, LLVMConstInt(job->i64, value, true));
}

static bool link_exact(struct job *job, const char *prefix) {
  if (!find_undefined(job, prefix))
    return true;
  for (int i = 0; i < 2; i++) {
    const char *start = exact_libraries[arch.id][i].start;
    if (!link_from_memory(job, start, exact_libraries[arch.id][i].end - start))
      return job_refuse(job, "the exact library does not link");
  }
  define_host_result(job, "__stencil_long_below", arch.long_below);
  define_host_result(job, "__stencil_long_above", arch.long_above);
  define_host_result(job, "__stencil_long_of_nan", arch.long_of_nan);
  define_host_result(job, "__stencil_ilogb_of_zero", arch.ilogb_of_zero);
  define_host_result(job, "__stencil_ilogb_of_nan", arch.ilogb_of_nan);
  return inline_linked(job);
}

bool link_complex_products(struct job *job) {
  return link_exact(job, "__mul");
}

bool link_exact_library(struct job *job) {
  return link_exact(job, EXACT_PREFIX) &&
         (!find_undefined(job, EXACT_PREFIX) || job_refuse(job, "the exact library does not link"));
}

static LLVMMemoryBufferRef find_libclc(const char *file) {
  static const char *const directories[] = {LLVM_TOOLS "/../share/clc", "/usr/lib/clc",
                                            "/usr/lib64/clc", "/usr/share/clc"};
  const char *chosen = getenv("STENCIL_LIBCLC");
  if (chosen && *chosen)
    return read_file(chosen, file);
  LLVMMemoryBufferRef contents = NULL;
  for (size_t i = 0; !contents && i < sizeof directories / sizeof *directories; i++)
    contents = read_file(directories[i], file);
  return contents;
}

// A module that declares what the kernel calls and does not define, in the same order.
static LLVMModuleRef declare_needs(struct job *job) {
  LLVMModuleRef needs = LLVMModuleCreateWithNameInContext("", job->context);
  LLVMSetTarget(needs, LLVMGetTarget(job->module));
  LLVMSetDataLayout(needs, LLVMGetDataLayoutStr(job->module));
  for (LLVMValueRef at = LLVMGetFirstFunction(job->module); at; at = LLVMGetNextFunction(at))
    if (is_undefined(at))
      LLVMAddFunction(needs, ir_name(at), LLVMGlobalGetValueType(at));
  return needs;
}

// Returns, as bitcode, the part of libclc that defines `needs`; null if the job fails.
static LLVMMemoryBufferRef extract_from_libclc(struct job *job, LLVMModuleRef needs) {
  const char *file = job->backend->libclc, *older = job->backend->older_libclc;
  LLVMMemoryBufferRef bitcode = find_libclc(file);
  if (!bitcode && older && (bitcode = find_libclc(older)))
    file = older;
  if (bitcode && ir_link_needed(needs, bitcode))
    return LLVMWriteBitcodeToMemoryBuffer(needs);
  job->image.outcome = PRODUCT_BUILT; // LLVM's own complaint does not name the file
  job_lacks_tool(job, "libclc's %s is %s (package libclc-%d)", file,
                 bitcode ? "damaged or for another LLVM" : "not installed", llvm_major());
  return NULL;
}

// Opening libclc takes longer than compiling a kernel, and each AMD chip needs the same part of it.
// So the last extract is kept, with the text of the module that asked for it.
static LLVMMemoryBufferRef cached_extract(struct job *job) {
  static char *last_request;
  static LLVMMemoryBufferRef last_extract;
  LLVMModuleRef needs = declare_needs(job);
  char *request = LLVMPrintModuleToString(needs);
  if (!last_extract || strcmp(request, last_request) != 0) {
    LLVMDisposeMemoryBuffer(last_extract);
    last_extract = extract_from_libclc(job, needs);
  }
  LLVMDisposeMessage(last_request);
  last_request = request;
  LLVMDisposeModule(needs);
  return last_extract;
}

// libclc's `sinh` converts its argument to a table index before it tests for NaN, and PTX converts
// a NaN to the least integer.
static void saturate_conversion(struct job *job, LLVMValueRef instruction) {
  if (!LLVMIsAFPToSIInst(instruction) || LLVMTypeOf(instruction) != job->i32)
    return;
  LLVMValueRef real = operand(instruction, 0);
  if (LLVMTypeOf(real) == job->f64)
    ir_replace(instruction, emit_call(job, "llvm.fptosi.sat.i32.f64", job->i32, &real, 1));
}

bool link_libclc(struct job *job) {
  const char *file = job->backend->libclc;
  if (!file || !find_undefined(job, ""))
    return true;
  LLVMMemoryBufferRef extract = cached_extract(job);
  if (!extract || !link_from_memory(job, LLVMGetBufferStart(extract), LLVMGetBufferSize(extract)) ||
      !inline_linked(job))
    return job_refuse(job, "libclc does not link");
  LLVMValueRef missing = find_undefined(job, "");
  if (missing)
    return job_lacks_tool(job, "libclc's %s lacks '%s'", file, ir_name(missing));
  return job_visit(job, saturate_conversion);
}

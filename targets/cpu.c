#include "targets/cpu.h"

#include "targets/assembly.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// rt/machine.c tests for the same features.
#define AVX2 ",+popcnt,+sse4.2,+avx,+avx2,+fma,+f16c,+bmi,+bmi2"
#define AVX512 AVX2 ",+avx512f,+avx512dq,+avx512cd,+avx512bw,+avx512vl"

static const struct level {
  const char *name, *sign, *features, *tuning, *vector_bits;
} levels[STENCIL_CPU_LEVELS] = {{"baseline", "", "", NULL, NULL},
                                {"avx2", "+avx2", AVX2, "x86-64-v3", "256"},
                                {"avx512", "+avx512vl", AVX512, "x86-64-v4", "512"}};

const char *cpu_level_name(enum stencil_cpu_level level) {
  return levels[level].name;
}

static LLVMAttributeRef find_attribute(LLVMValueRef function, const char *name) {
  return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
}

static const char *host_features(LLVMValueRef host, unsigned *length) {
  LLVMAttributeRef attribute = find_attribute(host, "target-features");
  *length = strlen("+sse2");
  return attribute ? LLVMGetStringAttributeValue(attribute, length) : "+sse2";
}

bool cpu_host_has(LLVMValueRef host, enum stencil_cpu_level level) {
  unsigned length;
  const char *features = host_features(host, &length);
  return memmem(features, length, levels[level].sign, strlen(levels[level].sign));
}

static void set_attribute(LLVMValueRef function, const char *name, const char *value) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  LLVMAddAttributeAtIndex(
      function, LLVMAttributeFunctionIndex,
      LLVMCreateStringAttribute(context, name, strlen(name), value, strlen(value)));
}

void cpu_configure(LLVMValueRef function, LLVMValueRef host, enum stencil_cpu_level level) {
  unsigned length;
  const char *own = host_features(host, &length);
  char features[length + sizeof AVX512];
  snprintf(features, sizeof features, "%.*s%s", (int)length, own, levels[level].features);
  set_attribute(function, "target-features", features);
  while (level + 1 < STENCIL_CPU_LEVELS && cpu_host_has(host, level + 1))
    level++;
  if (levels[level].tuning) {
    set_attribute(function, "tune-cpu", levels[level].tuning);
    set_attribute(function, "prefer-vector-width", levels[level].vector_bits);
    set_attribute(function, "min-legal-vector-width", levels[level].vector_bits);
  }
  // For debuggers and profilers.
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                          LLVMCreateEnumAttribute(LLVMGetTypeContext(LLVMTypeOf(function)),
                                                  LLVMGetEnumAttributeKindForName("uwtable", 7),
                                                  2));
}

// The vectoriser cannot be told that its stores will be aligned, so they are changed afterwards.
static void make_stores_stream(LLVMValueRef function) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
  unsigned parallel = LLVMGetMDKindIDInContext(context, "llvm.access.group", 17);
  LLVMMetadataRef one =
      LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), 1, false));
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef store = LLVMGetFirstInstruction(block); store;
         store = LLVMGetNextInstruction(store)) {
      if (!LLVMIsAStoreInst(store) || !LLVMGetMetadata(store, parallel))
        continue;
      LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(store, 0));
      unsigned long long size = LLVMStoreSizeOfType(layout, type);
      if (LLVMGetTypeKind(type) != LLVMVectorTypeKind || size < 16 || (size & (size - 1)))
        continue;
      LLVMSetAlignment(store, size < 64 ? (unsigned)size : 64);
      LLVMSetMetadata(store, LLVMGetMDKindIDInContext(context, "nontemporal", 11),
                      LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &one, 1)));
    }
}

static char *compile(LLVMModuleRef module, LLVMTargetMachineRef machine, const char *prefix) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMPassBuilderOptionsSetLoopVectorization(options, true);
  LLVMPassBuilderOptionsSetSLPVectorization(options, true);
  LLVMConsumeError(LLVMRunPasses(module, "default<O2>", machine, options));
  LLVMDisposePassBuilderOptions(options);
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    if (!LLVMIsDeclaration(function))
      LLVMSetVisibility(function, LLVMHiddenVisibility);
    if (find_attribute(function, CPU_STREAMS))
      make_stores_stream(function);
  }
  return assembly_emit(machine, module, prefix);
}

static void ignore(LLVMDiagnosticInfoRef diagnostic, void *context) {
  (void)diagnostic;
  (void)context;
}

// In a context of its own, so that no remark about this code reaches the user.
char *cpu_compile(LLVMMemoryBufferRef bitcode, const char *prefix, char **error) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMContextSetDiagnosticHandler(context, ignore, NULL);
  LLVMTargetMachineRef machine = assembly_machine();
  LLVMModuleRef module = NULL;
  char *message = NULL, *text = NULL;
  if (machine && !LLVMParseBitcodeInContext2(context, bitcode, &module) &&
      !LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
    text = compile(module, machine, prefix);
  if (!text)
    *error = strdup(message && *message ? message : "its kernel could not be compiled");
  LLVMDisposeMessage(message);
  if (machine)
    LLVMDisposeTargetMachine(machine);
  LLVMContextDispose(context);
  return text;
}

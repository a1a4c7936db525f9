#include "targets/cpu/cpu.h"

#include "targets/cpu/assembly.h"
#include "targets/cpu/halves.h"
#include "targets/cpu/libmvec.h"
#include "targets/cpu/streams.h"
#include "targets/cpu/strides.h"
#include "targets/ir/ir.h"
#include "targets/ir/lines.h"
#include "targets/ir/optimiser.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <stdlib.h>

enum { PREFETCH_BYTES = 512, FAR_PREFETCH_BYTES = 4096 }; // for rows in a cache, and in memory

static const char *host_features(LLVMValueRef host) {
  return ir_has_mark(host, "target-features") ? ir_string_attribute(host, "target-features")
                                              : arch.features;
}

bool cpu_host_has(LLVMValueRef host, enum stencil_cpu_level level) {
  return arch.levels[level].name && strstr(host_features(host), arch.levels[level].sign);
}

static enum stencil_cpu_level level_with_host(LLVMValueRef host, enum stencil_cpu_level level) {
  while (level + 1 < STENCIL_CPU_LEVELS && cpu_host_has(host, level + 1))
    level++;
  return level;
}

const struct arch_level *cpu_level_of(LLVMValueRef host, enum stencil_cpu_level level) {
  return &arch.levels[level_with_host(host, level)];
}

bool cpu_hosts_agree(LLVMValueRef a, LLVMValueRef b) {
  return !strcmp(host_features(a), host_features(b));
}

void cpu_configure(LLVMValueRef function, LLVMValueRef host, enum stencil_cpu_level level) {
  char features[strlen(host_features(host)) + strlen(arch.levels[level].features) + 1];
  snprintf(features, sizeof features, "%s%s", host_features(host), arch.levels[level].features);
  ir_set_string_attribute(function, "target-features", features);
  level = level_with_host(host, level);
  if (ir_has_mark(function, CPU_APPROX) && arch.levels[level].vector_abi)
    libmvec_offer(function, level);
  if (arch.levels[level].tuning) {
    char bits[16];
    snprintf(bits, sizeof bits, "%d", 8 * arch.levels[level].vector_bytes);
    ir_set_string_attribute(function, "tune-cpu", arch.levels[level].tuning);
    ir_set_string_attribute(function, "prefer-vector-width", bits);
    ir_set_string_attribute(function, "min-legal-vector-width", bits);
  }
  ir_add_attribute(function, "uwtable", 2); // for debuggers and profilers
}

static LLVMValueRef constant(LLVMContextRef context, unsigned value) {
  return LLVMConstInt(LLVMInt32TypeInContext(context), value, false);
}

// An alias scope, which means nothing while no access is kept apart from it, is one of the few
// marks that the vectoriser hands on.
void cpu_mark_prefetch(LLVMValueRef access, int number) {
  LLVMContextRef context = context_of(access);
  char name[32];
  LLVMMetadataRef domain = LLVMMDStringInContext2(context, "streams", strlen("streams"));
  LLVMMetadataRef parts[] = {
      LLVMMDStringInContext2(context, name, (size_t)snprintf(name, sizeof name, "%d", number)),
      LLVMMDNodeInContext2(context, &domain, 1)};
  LLVMMetadataRef scope = LLVMMDNodeInContext2(context, parts, 2);
  ir_set_node(access, "alias.scope", &scope, 1);
}

void cpu_build_prefetch(LLVMBuilderRef builder, LLVMValueRef pointer, unsigned ahead,
                        unsigned size) {
  LLVMContextRef context = LLVMGetBuilderContext(builder);
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  LLVMTypeRef type = LLVMTypeOf(pointer);
  LLVMValueRef intrinsic = LLVMGetIntrinsicDeclaration(
      module, LLVMLookupIntrinsicID("llvm.prefetch", strlen("llvm.prefetch")), &type, 1);
  for (unsigned offset = 0; offset < size; offset += LINE_BYTES) {
    enum { READ = 0, ALL_LEVELS = 3, DATA = 1 };
    LLVMValueRef distance = constant(context, ahead + offset);
    LLVMValueRef arguments[] = {
        LLVMBuildGEP2(builder, LLVMInt8TypeInContext(context), pointer, &distance, 1, ""),
        constant(context, READ), constant(context, ALL_LEVELS), constant(context, DATA)};
    LLVMBuildCall2(builder, LLVMGlobalGetValueType(intrinsic), intrinsic, arguments, 4, "");
  }
}

// A prefetch would stop the vectoriser, and it cannot be told that its stores will be aligned. So
// both are seen to afterwards, on the accesses that it has made vectors of.
static void tune_block(LLVMBuilderRef builder, LLVMBasicBlockRef block, bool bypasses) {
  enum { MOST_PREFETCHES = 32 };
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(block));
  LLVMValueRef seen[MOST_PREFETCHES];
  int seen_count = 0;
  EACH_INSTRUCTION (at, block) {
    if (!is_access(at) || LLVMGetTypeKind(ir_accessed_type(at)) != LLVMVectorTypeKind)
      continue;
    unsigned size = (unsigned)ir_size_of(module, ir_accessed_type(at));
    if (bypasses && opcode_of(at) == LLVMStore && size >= 16 && !(size & (size - 1)) &&
        ir_metadata(at, "llvm.access.group")) {
      LLVMSetAlignment(at, size < LINE_BYTES ? size : LINE_BYTES);
      ir_set_tag(at, "nontemporal", 1);
      continue;
    }
    LLVMValueRef mark = ir_metadata(at, "alias.scope");
    for (int i = 0; i < seen_count; i++)
      mark = seen[i] == mark ? NULL : mark;
    if (mark && size >= LINE_BYTES / 2 && seen_count < MOST_PREFETCHES) {
      seen[seen_count++] = mark;
      LLVMPositionBuilderBefore(builder, at);
      cpu_build_prefetch(builder, ir_address(at), bypasses ? FAR_PREFETCH_BYTES : PREFETCH_BYTES,
                         size);
    }
  }
}

// A masked store of half a line is slow on some processors.
static void tune_strides(LLVMBuilderRef builder, LLVMValueRef kernel,
                         LLVMTargetMachineRef machine) {
  bool has_lanes = strides_simplify_lanes(builder, kernel);
  if (strtol(ir_string_attribute(kernel, "prefer-vector-width"), NULL, 10) == 8 * LINE_BYTES)
    strides_mask_stores(kernel, LINE_BYTES);
  if (!has_lanes)
    return;
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMCantFail(
      LLVMRunPassesOnFunction(kernel, "instcombine<no-verify-fixpoint>,adce", machine, options));
  LLVMDisposePassBuilderOptions(options);
}

static void finish(LLVMModuleRef module, LLVMTargetMachineRef machine) {
  libmvec_settle(module);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    if (LLVMIsDeclaration(function))
      continue;
    LLVMSetVisibility(function, LLVMHiddenVisibility);
    tune_strides(builder, function, machine);
    streams_share_registers(function);
    EACH_BLOCK (block, function) {
      tune_block(builder, block, ir_has_mark(function, CPU_BYPASSES));
      halves_clear_idle_lanes(builder, block);
    }
  }
  LLVMDisposeBuilder(builder);
}

// The vectoriser names its loops. Interleaved accesses have more elements than there are lanes.
static int lanes_of_loop(LLVMBasicBlockRef block) {
  unsigned fewest = 0;
  if (strncmp(LLVMGetBasicBlockName(block), "vector.body", strlen("vector.body")) != 0)
    return 0;
  EACH_INSTRUCTION (at, block) {
    LLVMTypeRef type = is_access(at) ? ir_accessed_type(at) : LLVMTypeOf(at);
    LLVMTypeKind kind = LLVMGetTypeKind(type); // a scalable vector counts as its shortest
    if ((kind == LLVMVectorTypeKind || kind == LLVMScalableVectorTypeKind) &&
        opcode_of(at) != LLVMBitCast && (!fewest || LLVMGetVectorSize(type) < fewest))
      fewest = LLVMGetVectorSize(type);
  }
  return (int)fewest;
}

static int most_lanes(LLVMModuleRef module) {
  long most = 0;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    if (!ir_has_mark(function, CPU_LANES))
      continue;
    long built = strtol(ir_string_attribute(function, CPU_LANES), NULL, 10);
    most = built > most ? built : most;
    EACH_BLOCK (block, function)
      most = lanes_of_loop(block) > most ? lanes_of_loop(block) : most;
  }
  return (int)most;
}

static void ignore(LLVMDiagnosticInfoRef diagnostic, void *context) {
  (void)diagnostic;
  (void)context;
}

static LLVMModuleRef extract(const struct cpu_task *task, LLVMContextRef context) {
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("cpu", context);
  LLVMSetTarget(module, LLVMGetTarget(task->module));
  LLVMSetDataLayout(module, LLVMGetDataLayoutStr(task->module));
  LLVMAddFunction(module, task->function,
                  LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false));
  if (!ir_link_needed(module, LLVMCreateMemoryBufferWithMemoryRange(
                                  LLVMGetBufferStart(task->bitcode),
                                  LLVMGetBufferSize(task->bitcode), "", false)))
    return NULL;
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    if (LLVMGetLinkage(at) == LLVMLinkOnceODRLinkage)
      LLVMSetLinkage(at, LLVMExternalLinkage);
  return module;
}

// In a context of its own, so that no remark about this code reaches the user.
static struct product make_assembly(const struct task *base) {
  const struct cpu_task *task = (const struct cpu_task *)base;
  LLVMContextRef context = LLVMContextCreate();
  LLVMContextSetDiagnosticHandler(context, ignore, NULL);
  LLVMTargetMachineRef machine = assembly_machine();
  LLVMModuleRef module = machine ? extract(task, context) : NULL;
  struct product product = {.outcome = PRODUCT_REFUSED};
  char *message = NULL;
  if (module && !LLVMVerifyModule(module, LLVMReturnStatusAction, &message)) {
    lines_build(module, LINES_DIRECTIVES);
    optimiser_run(module, machine, task->prepare);
    product.lanes = most_lanes(module);
    finish(module, machine);
    char group[strlen(task->prefix) + strlen(task->function) + 1];
    snprintf(group, sizeof group, "%s%s", task->prefix, task->function);
    product.bytes = assembly_emit(machine, module, task->prefix, group, ASSEMBLY_READABLE);
  }
  if (product.bytes) {
    product.outcome = PRODUCT_BUILT;
    product.size = strlen(product.bytes);
  } else {
    snprintf(product.reason, sizeof product.reason, "%s",
             message && *message ? message : "its kernel could not be compiled");
  }
  LLVMDisposeMessage(message);
  if (machine)
    LLVMDisposeTargetMachine(machine);
  LLVMContextDispose(context);
  return product;
}

struct task cpu_new_task(void) {
  return (struct task){.make = make_assembly, .back_end = arch.name, .place = TASK_ANYWHERE};
}

// What LLVM writes for an empty module is the directive for the syntax that it was asked for.
void cpu_restore_syntax(LLVMModuleRef module) {
  size_t size;
  const char *embedded = LLVMGetModuleInlineAsm(module, &size);
  LLVMTargetMachineRef machine = size && strstr(embedded, arch.syntax) ? assembly_machine() : NULL;
  if (!machine)
    return;
  LLVMModuleRef empty = LLVMModuleCreateWithNameInContext("", LLVMGetModuleContext(module));
  char *text =
      assembly_emit(machine, empty, "__stencil_syntax_", "__stencil_syntax_", ASSEMBLY_READABLE);
  if (text)
    assembly_embed(module, text);
  free(text);
  LLVMDisposeModule(empty);
  LLVMDisposeTargetMachine(machine);
}

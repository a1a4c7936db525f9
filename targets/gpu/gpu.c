// The way from a neutral kernel to an image.
//
// A back end that meets something it cannot select ends the process, and one that can may round
// differently from the host. So the kernel is first reduced to a small language that all targets
// compute exactly, and whatever does not fit that language is refused.
#include "targets/gpu/lowering.h"

#include <ctype.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Comdat.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_GROUP_SIZE = 1024 };

static void note_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *job) {
  if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
    return;
  char *message = LLVMGetDiagInfoDescription(diagnostic);
  job_refuse(job, "LLVM rejects it: %s", message);
  LLVMDisposeMessage(message);
}

static void start_job(struct job *job, const struct gpu_target *target) {
  *job = (struct job){.target = target, .backend = target->backend, .image.outcome = PRODUCT_BUILT};
  LLVMContextRef context = job->context = LLVMContextCreate();
  LLVMContextSetDiagnosticHandler(context, note_diagnostic, job);
  job->builder = LLVMCreateBuilderInContext(context);
  job->i1 = LLVMInt1TypeInContext(context);
  job->i8 = LLVMInt8TypeInContext(context);
  job->i16 = LLVMInt16TypeInContext(context);
  job->i32 = LLVMInt32TypeInContext(context);
  job->i64 = LLVMInt64TypeInContext(context);
  job->f32 = LLVMFloatTypeInContext(context);
  job->f64 = LLVMDoubleTypeInContext(context);
}

// The SPIR-V back end keeps a module's state in the machine, so machines are never reused.
static bool create_machine(struct job *job) {
  const struct backend *backend = job->backend;
  const struct chip *chip = job->target->chip;
  LLVMTargetRef target;
  if (llvm_major() < backend->oldest_llvm)
    return job_refuse(job, "that needs clang %d or later", backend->oldest_llvm);
  if (!backend->is_portable && !may_know_processor(backend->triple, chip->name))
    return job_lacks_tool(job, "LLVM %d does not know the chip %s", llvm_major(), chip->name);
  if (!LLVMGetTargetFromTriple(backend->triple, &target, NULL))
    job->machine =
        LLVMCreateTargetMachine(target, backend->triple, backend->is_portable ? "" : chip->name,
                                chip->features, backend->level, LLVMRelocPIC, LLVMCodeModelDefault);
  return job->machine || job_lacks_tool(job, "this LLVM has no %s back end", backend->name);
}

static bool parse_module(struct job *job, LLVMMemoryBufferRef bitcode) {
  return !LLVMParseBitcodeInContext2(job->context, bitcode, &job->module) ||
         job_refuse(job, "its kernel cannot be copied");
}

static bool copy_module(struct job *job, LLVMModuleRef neutral) {
  if (!job_verify(job, neutral, "kernel"))
    return false;
  LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(neutral);
  parse_module(job, bitcode);
  LLVMDisposeMemoryBuffer(bitcode);
  return job_ok(job);
}

static bool read_group_size(struct job *job) {
  unsigned items = 1;
  const char *text = ir_string_attribute(job->kernel, NEUTRAL_GROUP_SIZE);
  for (unsigned axis = 0; axis < 3; axis++) {
    char *end;
    unsigned long size = strtoul(text, &end, 10);
    if (size == 0 || *end != (axis < 2 ? ',' : '\0'))
      return job_refuse(job, "its group size is malformed");
    if (size > MAX_GROUP_SIZE / items)
      return job_refuse(job, "its groups have more than %d items", MAX_GROUP_SIZE);
    items *= job->group_size[axis] = size;
    text = end + 1;
  }
  return true;
}

// PTX has no other way to spell a kernel's name.
static bool is_identifier(const char *name) {
  static const char characters[] =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
  return *name && !isdigit((unsigned char)*name) && !name[strspn(name, characters)];
}

static bool has_neutral_signature(struct job *job) {
  LLVMTypeRef type = LLVMGlobalGetValueType(job->kernel);
  LLVMTypeRef buffer = LLVMPointerTypeInContext(job->context, NEUTRAL_GLOBAL_SPACE);
  for (LLVMValueRef at = LLVMGetFirstParam(job->kernel); at; at = LLVMGetNextParam(at))
    if (LLVMTypeOf(at) != buffer && LLVMTypeOf(at) != job->i64)
      return false;
  return is_kind(LLVMGetReturnType(type), LLVMVoidTypeKind) && !LLVMIsFunctionVarArg(type);
}

static bool find_kernel(struct job *job) {
  for (LLVMValueRef at = LLVMGetFirstFunction(job->module); at; at = LLVMGetNextFunction(at)) {
    if (LLVMIsDeclaration(at))
      continue;
    if (job->kernel || !ir_has_mark(at, NEUTRAL_GROUP_SIZE))
      return job_refuse(job, "it defines '%s', which is not its kernel", ir_name(at));
    job->kernel = at;
  }
  if (!job->kernel)
    return job_refuse(job, "it has no kernel");
  if (!is_identifier(ir_name(job->kernel)))
    return job_refuse(job, "its kernel's name '%s' is not an identifier", ir_name(job->kernel));
  if (!has_neutral_signature(job))
    return job_refuse(job, "its kernel takes or returns something other than buffers and words");
  job->approx = ir_has_mark(job->kernel, NEUTRAL_APPROX);
  return read_group_size(job);
}

// Fast-math flags and accuracy bounds would let each target choose other bits. Two buffers may be
// the same, and one buffer may hold several types, so alias information goes too.
static void remove_licences(LLVMValueRef instruction) {
  clear_fast_math_flags(instruction);
  static const char *const kinds[] = {"fpmath", "tbaa", "tbaa.struct", "alias.scope", "noalias"};
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
    ir_set_metadata(instruction, kinds[i], NULL);
}

static void remove_hints(struct job *job, LLVMValueRef instruction) {
  (void)job;
  if (calls_one_of(
          instruction,
          " assume prefetch fake.use lifetime.start lifetime.end experimental.noalias.scope.decl "))
    ir_replace(instruction, NULL);
  else
    remove_licences(instruction);
}

static bool forget_host(struct job *job) {
  LLVMStripModuleDebugInfo(job->module);
  LLVMSetTarget(job->module, "");
  LLVMSetModuleInlineAsm2(job->module, "", 0);
  LLVMSetLinkage(job->kernel, LLVMExternalLinkage);
  LLVMSetVisibility(job->kernel, LLVMDefaultVisibility);
  LLVMSetSection(job->kernel, "");
  LLVMSetComdat(job->kernel, NULL);
  LLVMGlobalClearMetadata(job->kernel);
  lines_build(job->module, job->backend->lines);
  remove_function_attributes(job->kernel);
  ir_add_attribute(job->kernel, "convergent", 0);
  ir_add_attribute(job->kernel, "nounwind", 0);
  LLVMValueRef barrier = LLVMGetNamedFunction(job->module, NEUTRAL_BARRIER);
  if (barrier)
    ir_add_attribute(barrier, "convergent", 0);
  return job_visit(job, remove_hints) &&
         job_run_passes(job, "function(lower-expect,lower-constant-intrinsics)");
}

static LLVMValueRef read_id(struct job *job, const char *name, LLVMValueRef axis) {
  if (strncmp(name, "llvm.", strlen("llvm.")) != 0)
    return emit_resize(job, emit_opencl_call(job, name, job->i64, &axis, 1), job->i32);
  char intrinsic[48];
  snprintf(intrinsic, sizeof intrinsic, "%s%c", name, "xyz"[constant_of(axis)]);
  return emit_call(job, intrinsic, job->i32, NULL, 0);
}

static void lower_id(struct job *job, LLVMValueRef call, const char *name) {
  LLVMValueRef axis = operand(call, 0);
  if (LLVMGetCalledFunctionType(call) != LLVMFunctionType(job->i32, &job->i32, 1, false) ||
      !LLVMIsAConstantInt(axis) || LLVMConstIntGetZExtValue(axis) > 2)
    job_refuse(job, "it calls %s without a constant axis", ir_callee_name(call));
  else
    ir_replace(call, read_id(job, name, axis));
}

static void lower_group_operation(struct job *job, LLVMValueRef instruction) {
  const struct backend *backend = job->backend;
  const char *callee = ir_callee_name(instruction), *scope = backend->atomic_scope;
  if (strcmp(callee, NEUTRAL_LOCAL_ID) == 0) {
    lower_id(job, instruction, backend->local_id);
  } else if (strcmp(callee, NEUTRAL_GROUP_ID) == 0) {
    lower_id(job, instruction, backend->group_id);
  } else if (strcmp(callee, NEUTRAL_BARRIER) == 0) {
    if (!has_kind(instruction, LLVMVoidTypeKind)) {
      job_refuse(job, "its barrier returns a value");
      return;
    }
    backend->barrier(job);
    ir_replace(instruction, NULL);
  } else if (LLVMIsAAtomicRMWInst(instruction)) {
    LLVMSetAtomicSyncScopeID(instruction, LLVMGetSyncScopeID(job->context, scope, strlen(scope)));
  }
}

static void require_group_size(struct job *job) {
  static const char name[] = "reqd_work_group_size";
  LLVMMetadataRef sizes[3];
  for (unsigned axis = 0; axis < 3; axis++)
    sizes[axis] = ir_number(job->context, (int)job->group_size[axis]);
  LLVMGlobalSetMetadata(job->kernel, LLVMGetMDKindIDInContext(job->context, name, strlen(name)),
                        LLVMMDNodeInContext2(job->context, sizes, 3));
}

static bool retarget(struct job *job) {
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(job->machine);
  LLVMSetModuleDataLayout(job->module, layout);
  LLVMDisposeTargetData(layout);
  LLVMSetTarget(job->module, job->backend->triple);
  LLVMSetFunctionCallConv(job->kernel, job->backend->kernel_convention);
  require_group_size(job);
  return job_visit(job, lower_group_operation);
}

// None of these passes brings in an intrinsic that computes.
static bool simplify(struct job *job) {
  return job_run_passes(job, "function(sroa,early-cse,simplifycfg,instsimplify,adce),globaldce");
}

// A target that the user did not ask for must not hold up the build.
static bool check_length(struct job *job) {
  size_t count = count_instructions(job->kernel), limit = job->backend->max_instructions;
  return count <= limit || job->target->named ||
         job_refuse(job,
                    "its %zu instructions would be slow to compile; naming '%s' in "
                    "-fplugin-arg-stencil-targets lifts the limit of %zu",
                    count, job->backend->name, limit);
}

static bool lower(struct job *job, LLVMModuleRef neutral) {
  return copy_module(job, neutral) && find_kernel(job) && forget_host(job) &&
         // Dead code, and vectors or pairs that only pass a struct, are no reason to refuse.
         link_complex_products(job) && simplify(job) && lower_vectors(job) && check_allowed(job) &&
         // Halves become calls on floats, which become calls of the libraries.
         job_visit(job, lower_halves) && job_visit(job, lower_maths) && link_exact_library(job) &&
         simplify(job) &&
         // libclc is written for the target, so it comes after all that is neutral.
         retarget(job) && link_libclc(job) && check_length(job);
}

static void end_job(struct job *job) {
  LLVMDisposeMemoryBuffer(job->output);
  LLVMDisposeBuilder(job->builder);
  LLVMDisposeModule(job->module);
  LLVMDisposeTargetMachine(job->machine);
  LLVMContextDispose(job->context);
}

// The last kernel that this worker has prepared.
static struct {
  LLVMModuleRef neutral;
  struct gpu_target target;
  struct product outcome;
  LLVMMemoryBufferRef bitcode;
} prepared;

static void prepare(struct gpu_target target, LLVMModuleRef neutral) {
  if (target.chip->is_default)
    target.chip = target.backend->chips;
  if (prepared.neutral == neutral && prepared.target.chip == target.chip &&
      prepared.target.named == target.named)
    return;
  struct job job;
  start_job(&job, &target);
  bool is_built = create_machine(&job) && lower(&job, neutral) && job.backend->prepare(&job);
  LLVMDisposeMemoryBuffer(prepared.bitcode);
  prepared = (typeof(prepared)){neutral, target, job.image,
                                is_built ? LLVMWriteBitcodeToMemoryBuffer(job.module) : NULL};
  end_job(&job);
}

static bool take_prepared(struct job *job, LLVMModuleRef neutral) {
  prepare(*job->target, neutral);
  job->image = prepared.outcome;
  if (!job_ok(job) || !parse_module(job, prepared.bitcode))
    return false;
  for (job->kernel = LLVMGetFirstFunction(job->module);
       LLVMGetFunctionCallConv(job->kernel) != job->backend->kernel_convention;)
    job->kernel = LLVMGetNextFunction(job->kernel);
  return true;
}

static struct product make_image(const struct task *base) {
  const struct gpu_task *task = (const struct gpu_task *)base;
  struct job job;
  start_job(&job, task->target);
  if (create_machine(&job) && (job.backend->prepare ? take_prepared : lower)(&job, task->neutral) &&
      job.backend->finish(&job)) {
    size_t size = LLVMGetBufferSize(job.output);
    if ((job.image.bytes = calloc(size + 1, 1)))
      memcpy(job.image.bytes, LLVMGetBufferStart(job.output), job.image.size = size);
    else
      job_refuse(&job, "the compiler is out of memory");
  }
  end_job(&job);
  return job.image;
}

struct gpu_task gpu_new_task(const struct gpu_target *target, LLVMModuleRef neutral) {
  const struct backend *backend = target->backend;
  return (struct gpu_task){{.make = make_image,
                            .back_end = backend->name,
                            .place = backend->is_single_use ? TASK_ALONE : TASK_IN_WORKER,
                            .family = backend->prepare ? neutral : NULL},
                           target,
                           neutral};
}

const char *gpu_target_name(const struct gpu_target *target) {
  return target->backend->name;
}

const char *gpu_target_extension(const struct gpu_target *target) {
  return target->backend->extension;
}

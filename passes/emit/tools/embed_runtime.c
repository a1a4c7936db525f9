// A tool of the build: cuts the runtime's bitcode into the parts of rt/abi/parts.h, and compiles
// each to the assembly that objects carry. For each host it writes the versioned prefix, the
// triple and the parts, each followed by a zero. One more zero ends the file.
//
//   usage: embed-runtime OUTPUT RUNTIME.bc...
#include "passes/support/lists.h"
#include "rt/abi/nest.h"
#include "targets/arch/arch.h"
#include "targets/cpu/assembly.h"
#include "targets/ir/ir.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <stdlib.h>

#define NAME(name, needed) #name,
#define NEEDED(name, needed) PART_##needed,
static const char *const names[] = {STENCIL_EACH_PART(NAME)};
static const int needed[] = {STENCIL_EACH_PART(NEEDED)};

static struct global {
  LLVMValueRef value;
  int part; // none while nothing is known to use it
  bool is_entry, is_shared;
} globals[1 << 13];
static int global_count;

#define EACH_GLOBAL(each)                                                                          \
  for (struct global * (each) = globals; (each) < globals + global_count; (each)++)

// The last part that both need.
static int common_part(int a, int b) {
  return a == b ? a : a > b ? common_part(needed[a], b) : common_part(a, needed[b]);
}

static void claim_contents(const struct global *global);

static void claim(LLVMValueRef value, int part) {
  if (!LLVMIsAGlobalValue(value)) {
    for (int i = 0; LLVMIsAConstant(value) && i < LLVMGetNumOperands(value); i++)
      claim(operand(value, i), part);
    return;
  }
  EACH_GLOBAL (global) {
    if (global->value != value || global->part == part)
      continue;
    int old = global->part;
    global->is_shared |= old != STENCIL_NONE;
    if (!global->is_entry)
      global->part = old == STENCIL_NONE ? part : common_part(old, part);
    if (global->part != old)
      claim_contents(global);
  }
}

static void claim_contents(const struct global *global) {
  if (!LLVMIsAFunction(global->value)) {
    claim(operand(global->value, 0), global->part);
    return;
  }
  EACH_BLOCK (block, global->value)
    EACH_INSTRUCTION (instruction, block)
      for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        claim(operand(instruction, i), global->part);
}

static void add_global(LLVMValueRef value) {
  if (LLVMIsDeclaration(value))
    return;
  const char *section = LLVMGetSection(value);
  bool is_exported = !strncmp(ir_name(value), STENCIL_PREFIX, strlen(STENCIL_PREFIX));
  int part = is_exported ? PART_core : STENCIL_NONE;
  for (int i = 0; section && i < STENCIL_PARTS; i++)
    part = !strcmp(section + strlen(STENCIL_PART_SECTION), names[i]) ? i : part;
  globals[global_count++] = (struct global){value, part, part != STENCIL_NONE, is_exported};
  assembly_add_prefix(value, STENCIL_PREFIX);
}

// All are hidden. A library that was bound to another's would keep that from being unloaded.
static void keep_only(LLVMModuleRef module, int part, const char *section) {
  EACH_GLOBAL (global) {
    const char *name = ir_name(global->value);
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    LLVMValueRef copy = function ? function : LLVMGetNamedGlobal(module, name);
    bool is_own = global->part == part;
    LLVMSetLinkage(copy, !is_own             ? LLVMAvailableExternallyLinkage
                         : global->is_shared ? LLVMExternalLinkage
                                             : LLVMInternalLinkage);
    if (!is_own || global->is_shared)
      LLVMSetVisibility(copy, LLVMHiddenVisibility);
    if (function && is_own)
      LLVMSetSection(function, section);
    // Profiles should still show where the time goes, and large frames must stay apart.
    if (function && ir_count_instructions(function) > 100 &&
        !ir_has_attribute(function, "alwaysinline"))
      ir_add_attribute(function, "noinline", 0);
  }
  if (part == PART_core)
    return;
  LLVMSetModuleInlineAsm2(module, "", 0);
  for (LLVMValueRef at; (at = LLVMGetFirstGlobalIFunc(module));)
    LLVMEraseGlobalIFunc(at);
}

// The declaration of a way into a part that a program with `part` may lack, or null.
static LLVMValueRef optional_entry(LLVMModuleRef module, const struct global *global, int part) {
  return global->is_entry && global->part > PART_verify &&
                 common_part(global->part, part) != global->part
             ? LLVMGetNamedFunction(module, ir_name(global->value))
             : NULL;
}

// Anew, since LLVM would go on taking the old declaration's address to be near. It is not hidden,
// since gold gives a missing hidden symbol the program's load address.
static void make_weak(LLVMValueRef old, const char *name) {
  LLVMSetValueName2(old, "", 0);
  LLVMValueRef weak = LLVMAddFunction(LLVMGetGlobalParent(old), name, LLVMGlobalGetValueType(old));
  LLVMSetLinkage(weak, LLVMExternalWeakLinkage);
  LLVMSetFunctionCallConv(weak, LLVMGetFunctionCallConv(old));
  LLVMReplaceAllUsesWith(old, weak);
  LLVMDeleteFunction(old);
}

static void guard_calls(LLVMModuleRef module, int part) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMBuilderRef ir = LLVMCreateBuilderInContext(context);
  LLVMTypeRef word = LLVMInt64TypeInContext(context);
  char name[32];
  snprintf(name, sizeof name, "%s_finds_nothing", names[part]);
  LLVMValueRef nothing = LLVMAddFunction(module, name, LLVMFunctionType(word, NULL, 0, false));
  LLVMSetLinkage(nothing, LLVMInternalLinkage);
  LLVMPositionBuilderAtEnd(ir, LLVMAppendBasicBlockInContext(context, nothing, ""));
  LLVMBuildRet(ir, LLVMConstNull(word));
  EACH_GLOBAL (global) {
    LLVMValueRef entry = optional_entry(module, global, part);
    for (LLVMUseRef use = entry ? LLVMGetFirstUse(entry) : NULL, next; use; use = next) {
      next = LLVMGetNextUse(use);
      LLVMValueRef call = LLVMGetUser(use);
      if (ir_callee(call) != entry)
        continue;
      LLVMPositionBuilderBefore(ir, call);
      LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1,
                     LLVMBuildSelect(ir, LLVMBuildIsNull(ir, entry, ""), nothing, entry, ""));
    }
  }
  LLVMDisposeBuilder(ir);
}

static char *compile(LLVMModuleRef module, int part) {
  LLVMTargetMachineRef machine = assembly_machine();
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  char section[64], group[64];
  snprintf(section, sizeof section, STENCIL_PART_SECTION "%s", names[part]);
  snprintf(group, sizeof group, STENCIL_PREFIX "%s", part == PART_core ? "" : names[part]);
  keep_only(module, part, section);
  LLVMCantFail(LLVMRunPasses(module, "elim-avail-extern,globaldce", machine, options));
  EACH_GLOBAL (global)
    if (optional_entry(module, global, part))
      make_weak(optional_entry(module, global, part), ir_name(global->value));
  LLVMCantFail(LLVMRunPasses(module, "lto<Oz>", machine, options));
  guard_calls(module, part);
  return assembly_emit(machine, module, STENCIL_PREFIX, group, ASSEMBLY_QUICK);
}

static bool write_runtime(FILE *out, const char *path) {
  LLVMMemoryBufferRef bitcode;
  LLVMModuleRef module;
  char *message;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &bitcode, &message) ||
      LLVMParseBitcodeInContext2(LLVMContextCreate(), bitcode, &module))
    return false;
  arch = *arch_find(LLVMGetTarget(module));

  global_count = 0;
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    add_global(at);
  for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at))
    add_global(at);
  for (LLVMValueRef at = LLVMGetFirstGlobalIFunc(module); at; at = LLVMGetNextGlobalIFunc(at))
    claim(LLVMGetGlobalIFuncResolver(at), PART_core);
  EACH_GLOBAL (global)
    if (global->is_entry) {
      global->is_shared = true;
      claim_contents(global);
    }

  uint64_t hash = 0;
  for (size_t i = 0; i < LLVMGetBufferSize(bitcode); i++)
    hash = hash_mix(hash, (unsigned char)LLVMGetBufferStart(bitcode)[i]);
  bool written =
      fprintf(out, "__stencil_v%06d_%c%s%c", (int)(hash % 1000000), 0, arch.triple, 0) > 0;
  for (int part = 0; written && part < STENCIL_PARTS; part++) {
    char *text = compile(LLVMCloneModule(module), part);
    written = text && fwrite(text, strlen(text) + 1, 1, out);
    free(text);
  }
  return written;
}

int main(int argc, char **argv) {
  LLVMInitializeAllTargetInfos();
  LLVMInitializeAllTargets();
  LLVMInitializeAllTargetMCs();
  LLVMInitializeAllAsmPrinters();
  LLVMInitializeAllAsmParsers();
  FILE *out = argc > 2 ? fopen(argv[1], "w") : NULL;
  if (!out) {
    fputs("usage: embed-runtime OUTPUT RUNTIME.bc...\n", stderr);
    return EXIT_FAILURE;
  }
  bool written = true;
  for (int i = 2; written && i < argc; i++)
    written = write_runtime(out, argv[i]);
  written &= fputc(0, out) == 0;
  if (fclose(out) == 0 && written)
    return EXIT_SUCCESS;
  fprintf(stderr, "embed-runtime: cannot make %s\n", argv[1]);
  return EXIT_FAILURE;
}

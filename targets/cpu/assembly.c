#include "targets/cpu/assembly.h"

#include "targets/arch/arch.h"
#include "targets/cpu/dwarf.h"
#include "targets/cpu/encodings.h"
#include "targets/ir/bindings.h"
#include "targets/ir/ir.h"

#include <ctype.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OPENING ".ifndef .L%sguard\n.L%sguard = 1\n%s\n"

LLVMTargetMachineRef assembly_machine(void) {
  LLVMTargetRef target;
  if (LLVMGetTargetFromTriple(arch.triple, &target, NULL))
    return NULL;
  return LLVMCreateTargetMachine(target, arch.triple, arch.processor, "",
                                 LLVMCodeGenLevelAggressive, LLVMRelocPIC, LLVMCodeModelDefault);
}

static void rename_global(LLVMValueRef global, const char *before, const char *after) {
  size_t length;
  const char *name = LLVMGetValueName2(global, &length);
  char *longer;
  int size = asprintf(&longer, "%s%.*s%s", before, (int)length, length ? name : "", after);
  if (size < 0)
    return;
  LLVMSetValueName2(global, longer, (size_t)size);
  free(longer);
}

static bool is_local(LLVMValueRef global) {
  return LLVMGetLinkage(global) == LLVMInternalLinkage ||
         LLVMGetLinkage(global) == LLVMPrivateLinkage;
}

void assembly_add_prefix(LLVMValueRef global, const char *prefix) {
  size_t length;
  const char *name = LLVMGetValueName2(global, &length);
  if (length < strlen(prefix) || strncmp(name, prefix, strlen(prefix)) != 0)
    rename_global(global, prefix, "");
}

static void join_group(LLVMValueRef global, const char *prefix, const char *group) {
  if (LLVMIsDeclaration(global))
    return;
  assembly_add_prefix(global, prefix);
  LLVMSetLinkage(global, is_local(global) ? LLVMInternalLinkage : LLVMWeakAnyLinkage);
  LLVMSetComdat(global, LLVMGetOrInsertComdat(LLVMGetGlobalParent(global), group));
}

// The object will claim -fcf-protection or -mbranch-protection, and -fstack-clash-protection, for
// all its code if the user asks for them, and they cost next to nothing.
static void harden(LLVMModuleRef module) {
  LLVMValueRef one = LLVMConstInt(LLVMInt32TypeInContext(LLVMGetModuleContext(module)), 1, false);
  if (arch.branch_flag)
    LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorOverride, arch.branch_flag,
                      strlen(arch.branch_flag), LLVMValueAsMetadata(one));
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at)) {
    LLVMAddTargetDependentFunctionAttr(at, "probe-stack", "inline-asm");
    if (arch.branch_attribute)
      LLVMAddTargetDependentFunctionAttr(at, arch.branch_attribute, "");
  }
}

// The note of these properties is the user's to write.
static void drop_note(char *text) {
  char *start = strstr(text, "\t.section\t.note.gnu.property");
  char *end = start ? strstr(start, "\t.text\n") : NULL;
  if (end)
    memmove(start, end, strlen(end) + 1);
}

static bool is_directive(const char *line, const char *directive) {
  return strncmp(line + strspn(line, "\t "), directive, strlen(directive)) == 0;
}

// The compiler's own labels, such as .LBB0_1, would clash with those of the user's code.
static void write_line(FILE *out, const char *line, const char *end, const char *prefix,
                       const char *group) {
  if (is_directive(line, ".file") || is_directive(line, ".ident") ||
      is_directive(line, ".section\t\".note.GNU-stack\""))
    return;
  if (arch.lone_prefix && is_directive(line, arch.lone_prefix)) {
    fputs(arch.prefix_bytes, out);
    return;
  }
  // LTO drops the label of a weak function that another object defines, but not its `.size`. So
  // that is measured from a local label.
  const char *comma = memchr(line, ',', (size_t)(end - line)),
             *minus = memchr(line, '-', (size_t)(end - line));
  if (is_directive(line, ".size") && comma && minus) {
    fprintf(out, "%.*s, .-.L%.*s", (int)(comma - line), line, (int)(end - minus - 1), minus + 1);
    return;
  }
  if (strncmp(line, prefix, strlen(prefix)) == 0 && end - line > 1 && end[-2] == ':')
    fprintf(out, ".L%.*s", (int)(end - line), line);
  bool is_string = is_directive(line, ".asci");
  for (const char *at = line; at < end; at++) {
    fputc(*at, out);
    if (!is_string && at > line && at[-1] == '.' && at[0] == 'L')
      fputs(group, out);
  }
}

char *assembly_emit(LLVMTargetMachineRef machine, LLVMModuleRef module, const char *prefix,
                    const char *group, enum assembly_form form) {
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    join_group(at, prefix, group);
  for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at))
    join_group(at, prefix, group);
  for (LLVMValueRef at = LLVMGetFirstGlobalIFunc(module); at; at = LLVMGetNextGlobalIFunc(at))
    LLVMSetLinkage(at, LLVMInternalLinkage);
  harden(module);
  bool encodes = form == ASSEMBLY_QUICK && arch.takes_bytes_as_code;
  if (encodes)
    show_encodings(machine);
  LLVMMemoryBufferRef buffer;
  char *message = NULL, *text = NULL;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMAssemblyFile, &message, &buffer)) {
    LLVMDisposeMessage(message);
    return NULL;
  }

  size_t size;
  char *resolved = (encodes ? encodings_use : dwarf_resolve_lines)(LLVMGetBufferStart(buffer));
  FILE *out = resolved ? open_memstream(&text, &size) : NULL;
  if (out) {
    drop_note(resolved);
    const char *line = resolved, *end = line + strlen(line);
    // The guard is for LTO, which joins the assembly of many modules. Under -masm=intel the text
    // itself switches back, and so leaves the syntax as the compiler expects it.
    fprintf(out, OPENING, group, group, arch.syntax);
    for (const char *next; line < end; line = next) {
      next = memchr(line, '\n', (size_t)(end - line));
      next = next ? next + 1 : end;
      write_line(out, line, next, prefix, group);
    }
    fputs(".text\n.endif\n", out);
    fclose(out);
  }
  free(resolved);
  LLVMDisposeMemoryBuffer(buffer);
  return text;
}

static bool is_in_name(char character) {
  return isalnum((unsigned char)character) || character == '_';
}

// A static function of the user's that is called `free` would capture our calls to libc's.
static void avoid_import(LLVMModuleRef module, const char *name, const char *end) {
  LLVMValueRef global = LLVMGetNamedFunctionWithLength(module, name, (size_t)(end - name));
  if (!global)
    global = LLVMGetNamedGlobalWithLength(module, name, (size_t)(end - name));
  if (global && is_local(global))
    rename_global(global, "", ".static");
}

static void avoid_imports(LLVMModuleRef module, const char *text) {
  for (const char *const *mark = arch.marks_after_imports; *mark; mark++)
    for (const char *end = text; (end = strstr(end, *mark)); end++) {
      const char *name = end;
      while (name > text && is_in_name(name[-1]))
        name--;
      avoid_import(module, name, end);
    }
  for (const char *const *mark = arch.marks_before_imports; *mark; mark++)
    for (const char *name = text; (name = strstr(name, *mark));) {
      const char *end = name += strlen(*mark);
      while (is_in_name(*end))
        end++;
      avoid_import(module, name, end);
    }
}

void assembly_embed(LLVMModuleRef module, const char *text) {
  avoid_imports(module, text);
  LLVMAppendModuleInlineAsm(module, text, strlen(text));
}

void assembly_embed_once(LLVMModuleRef module, const char *prefix, const char *text) {
  char guarded[sizeof OPENING + 2 * strlen(prefix) + strlen(arch.syntax) + strlen(text) +
               sizeof ".endif\n"];
  snprintf(guarded, sizeof guarded, OPENING "%s.endif\n", prefix, prefix, arch.syntax, text);
  assembly_embed(module, guarded);
}

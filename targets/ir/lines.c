#include "targets/ir/lines.h"

#include "targets/ir/ir.h"

#include <stdio.h>
#include <stdlib.h>

// A note is !{path, line, column}. The name is that of an instruction's, and of the module's own.
static const char note_name[] = "stencil.line";

static LLVMValueRef note_of(LLVMValueRef value) {
  return LLVMIsAInstruction(value) ? ir_metadata(value, note_name) : NULL;
}

static LLVMMetadataRef new_note(LLVMContextRef context, LLVMMetadataRef location) {
  LLVMMetadataRef file = location ? LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) : NULL;
  if (!file || !LLVMDILocationGetLine(location))
    return NULL;
  unsigned name_length, directory_length;
  const char *name = LLVMDIFileGetFilename(file, &name_length);
  const char *directory = LLVMDIFileGetDirectory(file, &directory_length);
  if (!name_length || *name == '/')
    directory_length = 0;
  char *path;
  int length = asprintf(&path, "%.*s%s%.*s", (int)directory_length, directory ? directory : "",
                        directory_length ? "/" : "", (int)name_length, name ? name : "");
  if (length < 0)
    return NULL;
  for (char *quote = path; (quote = strchr(quote, '"'));)
    *quote = '?'; // ptxas knows no escape for it
  LLVMMetadataRef parts[] = {LLVMMDStringInContext2(context, path, (size_t)length),
                             ir_number(context, (int)LLVMDILocationGetLine(location)),
                             ir_number(context, (int)LLVMDILocationGetColumn(location))};
  free(path);
  return LLVMMDNodeInContext2(context, parts, 3);
}

void lines_enable(LLVMModuleRef module, LLVMMetadataRef location) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMMetadataRef note = new_note(context, location);
  if (note)
    LLVMAddNamedMetadataOperand(module, note_name, LLVMMetadataAsValue(context, note));
}

void lines_note(LLVMValueRef instruction, LLVMMetadataRef location) {
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(block_of(instruction)));
  if (LLVMGetNamedMetadataNumOperands(module, note_name))
    ir_set_metadata(instruction, note_name, new_note(LLVMGetModuleContext(module), location));
}

// Accesses are built afresh, not copied. A store belongs with its value, and a load or an address
// with what uses it.
static void infer_note(LLVMValueRef instruction) {
  if (note_of(instruction))
    return;
  LLVMUseRef use = LLVMGetFirstUse(instruction);
  LLVMValueRef source = LLVMIsAStoreInst(instruction) ? operand(instruction, 0)
                        : use                         ? LLVMGetUser(use)
                                                      : NULL;
  if (source && note_of(source) && block_of(source) == block_of(instruction))
    ir_set_metadata(instruction, note_name, LLVMValueAsMetadata(note_of(source)));
}

struct place {
  LLVMMetadataRef file;
  unsigned line, column;
};

static struct place read_note(LLVMDIBuilderRef builder, LLVMValueRef note) {
  LLVMValueRef parts[3];
  LLVMGetMDNodeOperands(note, parts);
  unsigned length;
  const char *path = LLVMGetMDString(parts[0], &length);
  return (struct place){LLVMDIBuilderCreateFile(builder, path, length, "", 0),
                        (unsigned)LLVMConstIntGetZExtValue(parts[1]),
                        (unsigned)LLVMConstIntGetZExtValue(parts[2])};
}

static void describe_function(LLVMDIBuilderRef builder, LLVMValueRef function, struct place home) {
  size_t length;
  const char *name = LLVMGetValueName2(function, &length);
  LLVMMetadataRef type =
      LLVMDIBuilderCreateSubroutineType(builder, home.file, NULL, 0, LLVMDIFlagZero);
  LLVMMetadataRef program =
      LLVMDIBuilderCreateFunction(builder, home.file, name, length, "", 0, home.file, home.line,
                                  type, false, true, home.line, LLVMDIFlagZero, true);
  LLVMSetSubprogram(function, program);
  EACH_BLOCK (block, function) {
    for (LLVMValueRef at = LLVMGetLastInstruction(block); at; at = LLVMGetPreviousInstruction(at)) {
      infer_note(at);
      struct place place = note_of(at) ? read_note(builder, note_of(at)) : home;
      LLVMMetadataRef scope =
          place.file == home.file
              ? program
              : LLVMDIBuilderCreateLexicalBlockFile(builder, program, place.file, 0);
      LLVMInstructionSetDebugLoc(at, LLVMDIBuilderCreateDebugLocation(LLVMGetValueContext(at),
                                                                      place.line, place.column,
                                                                      scope, NULL));
    }
  }
}

static void add_flag(LLVMModuleRef module, const char *name, unsigned value) {
  LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                    ir_number(LLVMGetModuleContext(module), (int)value));
}

static void describe_module(LLVMModuleRef module, enum lines_kind kind) {
  LLVMValueRef note;
  LLVMGetNamedMetadataOperands(module, note_name, &note);
  LLVMDIBuilderRef builder = LLVMCreateDIBuilder(module);
  struct place home = read_note(builder, note);
  LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageC99, home.file, "", 0, true, "", 0,
                                 0, "", 0, (LLVMDWARFEmissionKind)kind, 0, false, false, "", 0, "",
                                 0);
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    if (!LLVMIsDeclaration(at))
      describe_function(builder, at, home);
  LLVMDIBuilderFinalize(builder);
  LLVMDisposeDIBuilder(builder);
  add_flag(module, "Debug Info Version", LLVMDebugMetadataVersion());
  add_flag(module, "Dwarf Version", 4);
}

void lines_build(LLVMModuleRef module, enum lines_kind kind) {
  if (LLVMGetNamedMetadataNumOperands(module, note_name) != 1)
    return;
  if (kind != LINES_NONE)
    describe_module(module, kind);
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    EACH_BLOCK (block, function)
      EACH_INSTRUCTION (at, block)
        ir_set_metadata(at, note_name, NULL);
}

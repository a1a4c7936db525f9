#include "passes/nest/refusal.h"

#include "passes/nest/nest.h"

const char *location_file(struct arena *arena, LLVMMetadataRef location) {
  LLVMMetadataRef file = location ? LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) : NULL;
  unsigned length = 0;
  const char *name = file ? LLVMDIFileGetFilename(file, &length) : "";
  return arena_print(arena, "%.*s", (int)length, length ? name : "");
}

unsigned location_line(LLVMMetadataRef location) {
  return location ? LLVMDILocationGetLine(location) : 0;
}

unsigned location_column(LLVMMetadataRef location) {
  return location ? LLVMDILocationGetColumn(location) : 0;
}

LLVMMetadataRef location_call(LLVMMetadataRef location) {
  return location ? LLVMDILocationGetInlinedAt(location) : NULL;
}

static LLVMMetadataRef location_of(LLVMValueRef value) {
  return value && LLVMIsAInstruction(value) ? LLVMInstructionGetDebugLoc(value) : NULL;
}

LLVMMetadataRef location_in_nest(const struct nest *nest, LLVMMetadataRef location) {
  while (location_call(location) && location_call(location) != location_call(nest->location))
    location = location_call(location);
  return location;
}

bool refuse(struct nest *nest, const char *name, LLVMValueRef instruction, const char *format,
            ...) {
  LLVMMetadataRef location = location_in_nest(nest, location_of(instruction));
  va_list arguments;
  va_start(arguments, format);
  nest->refusal = (struct refusal){name, arena_print_list(nest->arena, format, arguments),
                                   location_line(location) ? location : nest->location};
  va_end(arguments);
  return false;
}

bool refuse_depth(struct nest *nest) {
  return refuse(nest, "too-large", NULL, "it is more than %d loops deep", STENCIL_MAX_DEPTH);
}

const char *spell(const struct nest *nest, LLVMValueRef instruction, enum spelling what) {
  LLVMMetadataRef location = location_of(instruction);
  if (!nest->options->spell || !location_line(location))
    return NULL;
  return nest->options->spell(nest->options->source, location_file(nest->arena, location),
                              location_line(location), location_column(location), what);
}

const char *spell_quoted(const struct nest *nest, LLVMValueRef instruction, enum spelling what,
                         const char *otherwise) {
  const char *text = spell(nest, instruction, what);
  return text ? arena_print(nest->arena, "'%s'", text) : otherwise;
}

const char *spell_access(const struct nest *nest, LLVMValueRef instruction) {
  bool writes = opcode_of(instruction) == LLVMStore || ir_calls(instruction, WRITE_BACK_MARKER);
  unsigned line = location_line(location_of(instruction));
  const char *unnamed = line ? arena_print(nest->arena, "memory on line %u", line) : "memory";
  return spell_quoted(nest, instruction, writes ? SPELL_WRITE : SPELL_READ,
                      spell_quoted(nest, instruction, writes ? SPELL_READ : SPELL_WRITE, unnamed));
}

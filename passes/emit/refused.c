#include "passes/emit/refused.h"

#include "passes/support/names.h"
#include "passes/support/notes.h"
#include "rt/abi/refused.h"

void refused_emit(const struct nest *nest) {
  const char *fields[] = {
      location_file(nest->arena, nest->location),
      arena_print(nest->arena, "%u", location_line(nest->location)),
      names_demangle(nest->arena, nest->host_name),
      arena_print(nest->arena, "%s [%s]", nest->refusal.message, nest->refusal.name)};
  LIST(char) bytes = {0};
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
    for (size_t at = 0, length = strlen(fields[i]); at <= length; at++)
      PUSH(nest->arena, bytes, fields[i][at]);
  notes_add_bytes(nest->module, STENCIL_REFUSED_NOTE, bytes.items, (size_t)bytes.count);
}

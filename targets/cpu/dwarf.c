// Writes the line tables of CPU kernels.
//
// The kernels' assembly joins the user's, where `.file` numbers would clash and no compile unit
// would cover the code. So each function gets a DWARF 4 unit of its own, written out as data. It
// goes to a later subsection, since the compiler takes its own unit to start each section.
#include "targets/cpu/dwarf.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SECTION(name) ".pushsection .debug_" name ", 1, \"\", @progbits\n"

enum { COPY = 1, ADVANCE_PC, ADVANCE_LINE, SET_FILE, SET_COLUMN };

struct writer {
  FILE *out;
  const char *assembly;
  int unit, row, line;
  bool in_unit;
};

static const char *next_line(const char *line) {
  line += strcspn(line, "\n");
  return *line ? line + 1 : line;
}

static const char *after(const char *line, const char *start) {
  return strncmp(line, start, strlen(start)) == 0 ? line + strlen(start) : NULL;
}

// The quoted path of `.file NUMBER ["DIRECTORY"] "NAME"`, or null for any other line.
static const char *path_of(const char *line) {
  const char *number = after(line, "\t.file\t");
  return number && *number != '"' ? strchr(number, '"') : NULL;
}

// The directives number the files in the order of their appearance.
static void write_paths(const struct writer *writer, bool only_first, const char *suffix) {
  for (const char *line = writer->assembly, *path; *line; line = next_line(line)) {
    if (!(path = path_of(line)))
      continue;
    int length = 1;
    while (path[length] != '"')
      length += path[length] == '\\' ? 2 : 1;
    if (path[length + 1] == ' ') {
      fprintf(writer->out, ".ascii %.*s/\"\n", length, path);
      path += length + 2;
    }
    fprintf(writer->out, ".asciz %.*s\n%s", (int)strcspn(path, "\n"), path, suffix);
    if (only_first)
      break;
  }
}

static void write_abbreviations(FILE *out) {
  fputs(SECTION("abbrev") ".Ldwarf_abbreviations:\n"
                          // A compile unit with children: name, stmt_list, low_pc and high_pc.
                          ".byte 1, 0x11, 1, 3, 8, 0x10, 0x17, 0x11, 1, 0x12, 6, 0, 0\n"
                          // A subprogram: name, low_pc and high_pc.
                          ".byte 2, 0x2e, 0, 3, 8, 0x11, 1, 0x12, 6, 0, 0, 0\n.popsection\n",
        out);
}

static void write_range(const struct writer *writer) {
  fprintf(writer->out, ".quad .Ldwarf_start%1$d\n.long .Ldwarf_end%1$d - .Ldwarf_start%1$d\n",
          writer->unit);
}

static void begin_unit(struct writer *writer, const char *name) {
  FILE *out = writer->out;
  int unit = ++writer->unit;
  if (unit == 1)
    write_abbreviations(out);
  fprintf(out, ".Ldwarf_start%d:\n.Ldwarf_row%d:\n", unit, ++writer->row);
  fprintf(out, SECTION("info") ".long 2f - 1f\n1:\n.short 4\n.long .Ldwarf_abbreviations\n");
  fputs(".byte 8, 1\n", out);
  write_paths(writer, true, "");
  fprintf(out, ".long .Ldwarf_lines%d\n", unit);
  write_range(writer);
  fprintf(out, ".byte 2\n.asciz \"%.*s\"\n", (int)strcspn(name, ":"), name);
  write_range(writer);
  fputs(".byte 0\n2:\n.popsection\n", out);

  fprintf(out,
          SECTION("line") ".Ldwarf_lines%1$d:\n.long .Ldwarf_lines_end%1$d - 1f\n1:\n.short 4\n",
          unit);
  // The usual parameters and lengths of opcodes, and no directories.
  fputs(".long 2f - 1f\n1:\n.byte 1, 1, 1, -5, 14, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0\n",
        out);
  write_paths(writer, false, ".byte 0, 0, 0\n");
  fprintf(out, ".byte 0\n2:\n.byte 0, 9, 2\n.quad .Ldwarf_start%d\n.popsection\n", unit);
  writer->line = 1;
  writer->in_unit = true;
}

// Labels the next instruction, and leaves the line program open at its address.
static void advance(struct writer *writer) {
  int row = ++writer->row;
  fprintf(writer->out,
          ".Ldwarf_row%1$d:\n" SECTION("line") ".byte %2$d\n"
                                               ".uleb128 .Ldwarf_row%1$d - .Ldwarf_row%3$d\n",
          row, ADVANCE_PC, row - 1);
}

// Code that was merged from several lines has line 0, and stays with the line before it.
static void add_row(struct writer *writer, const char *operands) {
  char *end;
  long file = strtol(operands, &end, 10), line = strtol(end, &end, 10);
  if (!line)
    return;
  advance(writer);
  fprintf(writer->out, ".uleb128 %d, %ld, %d, %ld, %d\n.sleb128 %ld\n.byte %d\n.popsection\n",
          SET_FILE, file, SET_COLUMN, strtol(end, NULL, 10), ADVANCE_LINE, line - writer->line,
          COPY);
  writer->line = (int)line;
}

static void end_unit(struct writer *writer) {
  fprintf(writer->out, ".Ldwarf_end%d:\n", writer->unit);
  advance(writer);
  fprintf(writer->out, ".byte 0, 1, 1\n.Ldwarf_lines_end%d:\n.popsection\n", writer->unit);
  writer->in_unit = false;
}

char *dwarf_resolve_lines(const char *assembly) {
  char *text = NULL;
  size_t size;
  struct writer writer = {.out = open_memstream(&text, &size), .assembly = assembly};
  if (!writer.out)
    return NULL;
  const char *symbol = "", *operands;
  for (const char *line = assembly; *line; line = next_line(line)) {
    if (*line == '_')
      symbol = line;
    if (after(line, ".Lfunc_end") && writer.in_unit)
      end_unit(&writer);
    if ((operands = after(line, "\t.loc\t"))) {
      if (!writer.in_unit)
        begin_unit(&writer, symbol);
      add_row(&writer, operands);
    } else if (!path_of(line)) {
      fwrite(line, 1, (size_t)(next_line(line) - line), writer.out);
    }
  }
  fclose(writer.out);
  return text;
}

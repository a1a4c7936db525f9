#ifndef STENCIL_TARGETS_CPU_DWARF_H
#define STENCIL_TARGETS_CPU_DWARF_H

// Returns the assembly, from malloc, in which the `.file` and `.loc` directives have become
// DWARF of its own; null if memory runs out.
char *dwarf_resolve_lines(const char *assembly);

#endif

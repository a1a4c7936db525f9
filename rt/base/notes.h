// Finds ELF notes in the program and its libraries.
#ifndef STENCIL_RT_BASE_NOTES_H
#define STENCIL_RT_BASE_NOTES_H

#include <stdbool.h>

// Visits the value of each note that has this name, until that returns true. No library is unmapped
// meanwhile.
void notes_search(const char *name, bool (*visit)(void *context, const char *value), void *context);

#endif

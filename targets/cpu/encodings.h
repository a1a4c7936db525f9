// Assembly in which instructions stand as their bytes, which clang assembles in half the time.
#ifndef STENCIL_TARGETS_CPU_ENCODINGS_H
#define STENCIL_TARGETS_CPU_ENCODINGS_H

// Takes x86-64 code from a machine with show_encodings, and gives it without comments, from malloc.
// An instruction that names a symbol stays as it is.
char *encodings_use(const char *text);

#endif

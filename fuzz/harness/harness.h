// What a generated program calls. It has no system header, which would double the time to parse it.
#pragma once

#include "process.h"

typedef __SIZE_TYPE__ size_t;
typedef __INT8_TYPE__ int8_t;
typedef __UINT8_TYPE__ uint8_t;
typedef __UINT16_TYPE__ uint16_t;

#define APART __attribute__((noinline))
// The name of a function in the second file, apart from that of the plain build.
#define ELSEWHERE(name) JOIN(main, name)
#define JOIN(a, b) JOIN_NOW(a, b)
#define JOIN_NOW(a, b) a##b
#ifndef assert
__attribute__((noreturn)) void __assert_fail(const char *, const char *, unsigned, const char *);
#define assert(test) ((test) ? (void)0 : __assert_fail(#test, __FILE__, __LINE__, __func__))
#endif

// Of the C library, and a stream to /dev/null.
struct _IO_FILE;
// NOLINTBEGIN(readability-redundant-declaration,clang-diagnostic-builtin-requires-header)
int rand(void);
double atof(const char *);
int memcmp(const void *, const void *, size_t);
size_t strlen(const char *);
int snprintf(char *, size_t, const char *, ...);
int fprintf(struct _IO_FILE *, const char *, ...);
size_t fwrite(const void *, size_t, size_t, struct _IO_FILE *);
// NOLINTEND(readability-redundant-declaration,clang-diagnostic-builtin-requires-header)
extern struct _IO_FILE *log_file;

// Of an array's elements. The remainder by REAL is their size.
enum kind { BITS8 = 1, BITS16 = 2, BITS32 = 4, BITS64 = 8, REAL = 32 };
enum { REAL16 = REAL + 2, REAL32 = REAL + 4, REAL64 = REAL + 8, REAL128 = REAL + 16 };

// Starts a trial. A quarter of the seeds give some NaNs, infinities and subnormal numbers.
void begin(int seed);
// Prints a digest of each array, and then frees them all.
void finish(void);
void observe(void);
// Prints one line of the trial.
void note(const char *name, unsigned long value);

// Random elements, which mostly start or end at a page that cannot be touched.
void *array(int kind, long count);
void *adopt(int kind, void *start, long count);
// The same place in an array's second mapping, if `is_second` and it has one.
void *again(void *start, int is_second);
// memmove, which knows those.
void move(void *to, const void *from, size_t size);
// Leaves an array out of the digests.
void forget(const void *start);

// A table of the rows of a block, in some order, or of new rows. Pitch and length are in bytes.
void *rows(int kind, void *block, long count, long pitch, long length);
void *planes(void *table, long count, long pitch);
int *indices(long count, long limit);
int *permutation(long count);

// A side effect that the compiler cannot see.
void remember(int value);
// The same for two ints, by a call like that of printf.
void complain(const char *format, ...);

// The bytes of the widest vectors that this build may use.
#ifndef VECTORS_H
#define VECTORS_H

#ifdef __AVX512F__
enum { BYTES = 64 };
#elif defined(__AVX__)
enum { BYTES = 32 };
#else
enum { BYTES = 16 };
#endif

#endif

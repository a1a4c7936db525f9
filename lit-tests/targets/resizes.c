// LLVM's SPIR-V back end loses a conversion where one resize directly follows another.
//
// RUN: %{same-bits} %s %t
unsigned byte_of_word(long word) { return (unsigned char)word; }
unsigned short_of_word(long word) { return (unsigned short)word; }
int signed_byte_of_word(long word) { return (signed char)word; }
long byte_of_int(int x) { return (unsigned char)x; }
long twice_extended(signed char x) { return (unsigned)x; }

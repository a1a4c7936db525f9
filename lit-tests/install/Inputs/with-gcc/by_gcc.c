#ifdef __clang__
#error This file must be compiled by gcc.
#endif
int by_gcc;

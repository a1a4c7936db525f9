// The offsets are part of libstdc++'s ABI, since its inline functions use them.
#include "rt/base/streams.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>
#include <string.h>

enum {
  BASE_OFFSET = -3, // in the words of a vtable
  IOS_EXCEPTIONS = 28,
  IOS_LOCALE = 208,
  IOS_TIE = 216,
  IOS_BUFFER = 232,
  BUFFER_LOCALE = 56,
  STDIO_FILE = 64
};
enum { FILEBUF_FILE = 64 + sizeof(pthread_mutex_t) };

enum symbol { CLASSIC, STDIO_BUFFER, FILE_BUFFER, STRING_BUFFER, SYMBOLS };

static char *find(enum symbol symbol) {
  static const char names[SYMBOLS][72] = {
      "_ZNSt6locale7classicEv", "_ZTVN9__gnu_cxx18stdio_sync_filebufIcSt11char_traitsIcEEE",
      "_ZTVSt13basic_filebufIcSt11char_traitsIcEE",
      "_ZTVNSt7__cxx1115basic_stringbufIcSt11char_traitsIcESaIcEEE"};
  static char *_Atomic found[SYMBOLS];
  if (!found[symbol])
    found[symbol] = dlsym(RTLD_DEFAULT, names[symbol]);
  return found[symbol];
}

static void *pointer_at(const void *object, ptrdiff_t offset) {
  void *pointer;
  memcpy((void *)&pointer, (const char *)object + offset, sizeof pointer);
  return pointer;
}

static bool is_a(const void *object, enum symbol vtable) {
  return find(vtable) && pointer_at(object, 0) == find(vtable) + 2 * sizeof(void *);
}

bool streams_find_ends(void *ostream, struct ostream_ends *ends) {
  const char *ios = (char *)ostream + (*(ptrdiff_t **)ostream)[BASE_OFFSET];
  const void *buffer = pointer_at(ios, IOS_BUFFER);
  if (!buffer || !find(CLASSIC) || *(const int *)(ios + IOS_EXCEPTIONS))
    return false;
  const void *classic = pointer_at(((void *(*)(void))find(CLASSIC))(), 0);
  if (pointer_at(ios, IOS_LOCALE) != classic || pointer_at(buffer, BUFFER_LOCALE) != classic)
    return false;
  *ends = (struct ostream_ends){.tie = pointer_at(ios, IOS_TIE)};
  if (is_a(buffer, STDIO_BUFFER))
    ends->file = pointer_at(buffer, STDIO_FILE);
  else if (is_a(buffer, FILE_BUFFER))
    ends->file = pointer_at(buffer, FILEBUF_FILE);
  else
    ends->is_string = is_a(buffer, STRING_BUFFER);
  return true;
}

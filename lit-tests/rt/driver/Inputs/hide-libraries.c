// Linked with --wrap=dlopen, this makes installed libraries seem absent while $HIDE is set.
#include <stdio.h>
#include <stdlib.h>

void *__real_dlopen(const char *file, int flags);

void *__wrap_dlopen(const char *file, int flags) {
  char name[256];
  snprintf(name, sizeof name, "%s%s", file, getenv("HIDE") ? ".absent" : "");
  return __real_dlopen(name, flags);
}

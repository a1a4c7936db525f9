// Reports nests whose names are strings of awkward bytes, and prints each name in hexadecimal.
#include "rt/base/settings.h"
#include "rt/report/report.h"

#include <stdio.h>

enum { NAME_BYTES = 4, ROWS = 3000 };

static void report_name(const char *name) {
  static struct stencil_site sites[ROWS];
  static int count;
  struct stencil_nest nest = {
      .variable = &sites[count], .file = name, .function = name, .line = count};
  count++;
  report_launch(&nest, "cpu", 1, name);
  for (; *name; name++)
    printf("%02x", (unsigned char)*name);
  putchar('\n');
}

int main(void) {
  // Those at which UTF-8 or JSON changes its rules.
  static const char edges[] = "\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xed\xef\xf0\xf1\xf4"
                              "\xf5\xff\"\\%\n";
  enum { EDGES = sizeof edges - 1, CONTINUATIONS = 6 };
  settings_read();
  report_start();
  report_name("%s%n%p \"quoted\" back\\slash/\xe7\x86\xb1\xf0\x9f\x94\xa5.c");
  for (int byte = 1; byte < 256; byte++)
    report_name((const char[]){(char)byte, 0});
  for (int first = 0; first < EDGES; first++)
    for (int second = 0; second < EDGES; second++)
      for (int length = 2; length <= NAME_BYTES; length++) {
        char name[NAME_BYTES + 1] = {edges[first], edges[second], edges[second % CONTINUATIONS],
                                     edges[first % CONTINUATIONS]};
        name[length] = 0;
        report_name(name);
      }
  report_write();
}

// What the pages call app.c.
#include <stdio.h>

static float line[1 << 16];

int main(void) {
#pragma stencil
  for (int i = 0; i < 1 << 16; i++)
    line[i] = 0.5f * (float)i;
  printf("%g\n", line[3]);
}

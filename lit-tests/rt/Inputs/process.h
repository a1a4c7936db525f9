// What the system says of this process.
#ifndef STENCIL_TESTS_PROCESS_H
#define STENCIL_TESTS_PROCESS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The number after a label such as "Threads:" in a status file, or -1.
static inline long status_of(const char *path, const char *label) {
  char line[256];
  long number = -1;
  FILE *file = fopen(path, "r");
  while (file && fgets(line, sizeof line, file))
    if (strncmp(line, label, strlen(label)) == 0)
      number = strtol(line + strlen(label), NULL, 10);
  if (file)
    fclose(file);
  return number;
}

static inline long count_threads(void) {
  return status_of("/proc/self/status", "Threads:");
}

// The system still counts a thread for a moment after its code has ended. Waits well below the
// second after which an idle worker ends by itself.
static inline long count_threads_down_to(long expected) {
  for (int round = 0; round < 500 && count_threads() > expected; round++)
    usleep(1000);
  return count_threads();
}

#endif

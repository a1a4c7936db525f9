// Three generations launch before and after they fork. The fourth exits without a launch.
#include "sweep.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static bool succeeds(pid_t child) {
  int status;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int main(void) {
  alarm(120);
  for (int generation = 1; generation <= 3; generation++) {
    if (!sweep_is_right(LARGE - generation, generation))
      return 2;
    pid_t child = fork();
    if (child != 0)
      return succeeds(child) && sweep_is_right(LARGE - generation, 9) ? 0 : 2;
    alarm(120);
  }
}

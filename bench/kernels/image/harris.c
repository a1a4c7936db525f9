// Harris's measure of corners on floats, from 3 x 3 gradients summed over 3 x 3 pixels.
#include "examples/image/harris.h"
#include "trial.h"

int main(int argc, char **argv) {
  Trial trial = new_trial(argc, argv, FLOATS);
  void *gx = new_plane(&trial, sizeof(float)), *gy = new_plane(&trial, sizeof(float));
  while (repeat(&trial))
    harris(trial.width, trial.height, trial.in, trial.out, gx, gy);
  return end_trial(&trial);
}

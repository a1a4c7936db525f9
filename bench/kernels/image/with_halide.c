// Times the pipeline that it is linked with, one of those that with_halide.py compiles.
//
//   usage: with_halide FILTER [the arguments in trial.h]
#include "trial.h"

#include <HalideRuntime.h>

int pipeline(halide_buffer_t *in, halide_buffer_t *mask, float amount, halide_buffer_t *out);

static halide_buffer_t buffer(void *host, halide_dimension_t shape[2], Pixels pixels) {
  struct halide_type_t floats = {halide_type_float, 32, 1}, bytes = {halide_type_uint, 8, 1};
  return (halide_buffer_t){
      .host = host, .type = pixels == FLOATS ? floats : bytes, .dimensions = 2, .dim = shape};
}

int main(int argc, char **argv) {
  Pixels pixels = argc > 1 && strcmp(argv[1], "harris") == 0 ? FLOATS : BYTES;
  Trial trial = new_trial(argc - 1, argv + 1, pixels);
  halide_dimension_t shape[2] = {{0, trial.width, 1, 0}, {0, trial.height, trial.width, 0}};
  halide_dimension_t mask_shape[2] = {{0, 3, 1, 0}, {0, 3, 3, 0}};
  halide_buffer_t in = buffer(trial.in, shape, pixels), out = buffer(trial.out, shape, pixels);
  halide_buffer_t mask = buffer(trial.mask, mask_shape, FLOATS);
  while (repeat(&trial))
    if (pipeline(&in, &mask, trial.amount, &out))
      return 1;
  return end_trial(&trial);
}

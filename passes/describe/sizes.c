#include "passes/describe/sizes.h"

enum { WINDOW = 5, LONG_ROW = 64 };

void sizes_add_inputs(struct nest *nest, LLVMValueRef value, value_list *inputs, struct map *seen) {
  if (is_plain_constant(value) || form_is_counter(value) || map_get(seen, value))
    return;
  map_put(nest->arena, seen, value, value);
  if (!opcode_of(value) || ir_calls(value, CELL_MARKER)) {
    PUSH(nest->arena, *inputs, value);
    return;
  }
  for (int i = 0; i < LLVMGetNumOperands(value) - (opcode_of(value) == LLVMCall); i++)
    sizes_add_inputs(nest, operand(value, i), inputs, seen);
}

static struct sample with_one_large(struct nest *nest, value_list inputs, LLVMValueRef large) {
  struct sample sample = {.nest = nest, .seed = 1, .point = 1, .follows_branches = true};
  EACH (input, inputs)
    if (input != large && is_integer(input))
      made_up_give(&sample, input, WINDOW);
  return sample;
}

struct sample sizes_sample_short(struct nest *nest, LLVMValueRef count) {
  value_list inputs = {0};
  sizes_add_inputs(nest, count, &inputs, &(struct map){0});
  return with_one_large(nest, inputs, NULL);
}

// Of several, as in `signal + filter - 1`, it is most often the first.
struct sample sizes_sample_long_row(struct nest *nest, int depth) {
  LLVMValueRef count = nest->loops.items[depth]->count;
  value_list inputs = {0};
  struct map seen = {0};
  sizes_add_inputs(nest, count, &inputs, &seen);
  int candidates = inputs.count;
  EACH (loop, nest->loops)
    sizes_add_inputs(nest, loop->count, &inputs, &seen);
  struct sample sample = with_one_large(nest, inputs, NULL);
  for (int i = 0; i < candidates && made_up_value(&sample, count) < LONG_ROW; i++)
    sample = with_one_large(nest, inputs, inputs.items[i]);
  sample.counters[depth] = made_up_value(&sample, count) / 2;
  return sample;
}

#include "../model.h"

#include <stdlib.h>

enum { FEW = 10000, MANY = 1000000, LENGTH = 24, ROW = 8 * LENGTH };

static int64_t blocks;

void __sanitizer_cov_trace_pc(void) {
  blocks++;
}

// The rows of two grids lie among each other, with uneven gaps. A row is written from two others.
static int64_t blocks_per_row(int64_t count, bool is_shuffled) {
  int64_t *rows = malloc((size_t)(2 * count + 2) * sizeof *rows);
  for (int64_t i = 0, next = 1 << 30; i < 2 * count + 2; i++, next += ROW + 16 * between(0, 4))
    rows[i / 2 + i % 2 * (count + 1)] = next;
  for (int64_t i = 0; is_shuffled && i < 2 * count + 2; i++) {
    int64_t other = between(0, i), row = rows[i];
    rows[i] = rows[other];
    rows[other] = row;
  }
  NEST(count, LENGTH);
  model_row(ACCESS(WRITE, 0, 0, 8, 0, 8), model_table(0, rows));
  model_row(ACCESS(READ, 1, 0, 8, 0, 8), model_table(0, rows + count + 1));
  model_row(ACCESS(READ, 1, 0, 8, 0, 8), model_table(0, rows + count + 2));
  blocks = 0;
  CHECK(model_check(VIEW_ROUGH));
  free(rows);
  print_message("%ld rows: %ld blocks for each\n", count, blocks / count);
  return blocks / count;
}

TEST(a_row_costs_the_same_in_a_long_table) {
  for (int is_shuffled = 0; is_shuffled < 2; is_shuffled++) {
    int64_t few = blocks_per_row(FEW, is_shuffled);
    assert_in_range(blocks_per_row(MANY, is_shuffled), few / 2, few + few / 4);
  }
}

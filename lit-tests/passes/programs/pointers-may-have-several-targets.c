// RUN: %{compare} %s --targets spirv -Wno-pass-failed
#include "../Inputs/data.h"

int k[N], out[N];
static const int small[4] = {1, 2, 3, 4};
int large[4] = {100, 200, 300, 400};

static void choice_of_two_tables(void) {
#pragma stencil
  for (int i = 0; i < N; i++) /* threads */
    out[i] = (k[i] > 4 ? small : large)[i & 3];
  show(out, sizeof out);
}

static void bound_in_a_chosen_local(void) {
#pragma stencil
  for (int i = 0; i < N; i++) {
    int p[2] = {5, 6}, q[2] = {7, 8}, trips = 0;
    p[k[i] & 1] = 9, q[k[i] & 1] = 4;
    int *bound = k[i] > 3 ? p : q;
    for (int j = 0; j < *bound; j++)
      p[0]--, q[0]--, trips++;
    out[i] = trips;
  }
  show(out, sizeof out);
}

static int *same(int *pointer) {
  return pointer;
}

static void buffer_escapes_through_a_call(int length) {
  int buffer[64], *last = NULL;
#pragma stencil
  for (int i = 0; i < N; i++) {
    last = same(buffer);
    if (i < 5) {
      for (int j = 0; j < length; j++)
        last[j] = i;
      for (int j = 0; j < length; j++)
        out[i] += last[j];
    }
  }
  printf("%d\n", last[3]);
}

int main(void) {
  fill(k, N, 11);
  choice_of_two_tables();
  bound_in_a_chosen_local();
  buffer_escapes_through_a_call(8);
}

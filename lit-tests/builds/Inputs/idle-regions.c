#include <math.h>
#include <stdio.h>

#ifdef __cplusplus
struct Noisy { ~Noisy() { puts("gone"); } };
#else
typedef int Noisy;
#endif

static float damp(float x) { return x * 0.5f + sqrtf(x); }

void recurrence(int n, float *a) {
#pragma stencil
  for (int i = 1; i < n; i++) a[i] += damp(a[i - 1]);
}

static float total(int n, const float *a) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}

int converge(int n, int steps, float *a) {
  Noisy outside;
#pragma stencil
  for (int t = 0; t < steps; t++) {
    Noisy inside;
    recurrence(n, a);
    if (total(n, a) > 100) return t;
    printf("%g\n", a[t]);
  }
  return -1;
}

static inline int length(const int *list) {
  int count = 0;
#pragma stencil
  while (list[count]) count++;
  return count;
}

int main(int count, char **arguments) {
  float a[] = {1, 2, 3};
  int list[] = {count, 0};
#pragma stencil
  { converge(3, length(list), a); }
}

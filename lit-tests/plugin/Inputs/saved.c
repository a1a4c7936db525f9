int printf(const char *, ...);
static float a[64], b[64];
int main(void) {
  float sum = 0;
  for (int i = 0; i < 64; i++)
    b[i] = i;
#pragma stencil reduction(+ : sum) tile(16)
  for (int i = 1; i < 63; i++) {
    a[i] = b[i - 1] + b[i + 1];
    sum += a[i];
  }
#pragma stencil
  for (int i = 1; i < 64; i++)
    a[i] = a[i -
             1] / 2;
  printf("%g %g\n", sum, a[9]);
}

// RUN: %{fuzz} --opencl 0 --every-loop %s -DSIZE=99 | FileCheck %s
// CHECK: has the pragma before 6 loops
// CHECK: It behaves the same; 2 nests were built, 2 ran on cpu
int printf(const char *, ...);
int a[SIZE], b[SIZE];

int main(void) {
  int i = 0, sum = 0;
  for (; i < SIZE; i++)
    a[i] = i * i;
  do
    while (a[--i] % 7)
      ;
  while (i > 50);
  do {
    do
      b[i] = printf("for \"while\" {");
    while (0);
  } while (i-- % 4);
  while (i < SIZE)
    sum += a[i] + b[i], i++;
  printf("%d %c\n", sum, '}');
}

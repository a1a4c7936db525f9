enum { N = 1 << 20 };

void first(int *numbers, int count);
long second(const int *numbers, int count);

int main(void) {
  static int numbers[N];
  first(numbers, N);
  return second(numbers, N) != (long)N * (N - 1) / 2;
}

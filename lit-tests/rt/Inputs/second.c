long second(const int *numbers, int count) {
  long sum = 0;
#pragma stencil
  for (int i = 0; i < count; i++)
    sum += numbers[i];
  return sum;
}

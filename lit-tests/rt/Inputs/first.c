void first(int *numbers, int count) {
#pragma stencil
  for (int i = 0; i < count; i++)
    numbers[i] += i;
}

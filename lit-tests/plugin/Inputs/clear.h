static inline void clear(int n, float *a) {
#pragma stencil tile(8) if(n > 9)
  for (int i = 0; i < n; i++)
    a[i] = 0;
}

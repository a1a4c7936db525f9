// Kernels that run on a real OpenCL device.

kernel void scale(global long *out, global const long *in, long factor, long addend) {
  size_t i = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) +
             get_global_id(0);
  out[i] = in[i] * factor + addend;
}

kernel void divide(global float *x, global const float *y) {
  size_t i = get_global_id(0);
  x[i] = sqrt(y[i]) / x[i];
}

// One buffer and 127 words, of which the first and the last are used.
#define TEN(p)                                                                                     \
  long p##0, long p##1, long p##2, long p##3, long p##4, long p##5, long p##6, long p##7,          \
      long p##8, long p##9
kernel void widest(global long *out, TEN(a), TEN(b), TEN(c), TEN(d), TEN(e), TEN(f), TEN(g), TEN(h),
                   TEN(i), TEN(j), TEN(k), TEN(l), long m0, long m1, long m2, long m3, long m4,
                   long m5, long m6) {
  *out = a0 * 1000 + m6;
}

kernel __attribute__((reqd_work_group_size(256, 256, 1))) void huge_group(global int *out) {
  *out = 1;
}

kernel void huge_tile(global int *out) {
  local int tile[1 << 26];
  tile[get_local_id(0)] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  *out = tile[*out];
}

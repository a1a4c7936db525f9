// _Float16 gives the host's bits, for every half, on devices that have no halves.
//
// RUN: %{same-bits} %s %t.excess
// RUN: %{same-bits} %s %t.rounded -Xclang -ffloat16-excess-precision=none -fno-math-errno
typedef _Float16 half;

float to_float(half x) { return x; }
double to_double(half x) { return x; }
half from_float(float x) { return x; }
half from_double(double x) { return x; }
half from_long(long n) { return n; }
half from_unsigned(unsigned short n) { return n; }
int to_int(half x) { return __builtin_isfinite(x) ? (int)x : 0; }
half arithmetic(half x, half y, half z) { return (x * y + z) / -y - x; }
half choose(half x, half y, half z) { return x < y ? z : x != z ? y : 1; }
half root(half x) { return __builtin_elementwise_sqrt(__builtin_elementwise_abs(x)); }
half rounded(half x) { return __builtin_elementwise_round(x) + __builtin_elementwise_floor(x); }
int classify(half x) { return __builtin_issubnormal(x) + 2 * __builtin_isnormal(x); }

half sum_of_table(half x, unsigned char n) {
  static const half weights[] = {0.1, -0.2, 3, 6e-8, 65504};
  half row[5], sum = 0;
  for (int i = 0; i < 5; i++)
    row[i] = x * weights[i];
  for (int i = 0; i < n % 8; i++)
    sum += row[i % 5];
  return sum;
}

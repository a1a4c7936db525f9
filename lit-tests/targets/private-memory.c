// Private arrays, structs, constant tables and pointers into them, as clang emits them and as its
// optimiser leaves them.
//
// RUN: %{same-bits} %s %t.plain
// RUN: %{same-bits} %s %t.optimised -O2
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

static const double weights[3][3] = {{1, 2.5, 1}, {0, -4, 0}, {0.1, 0.2, 0.3}};
static const short even[] = {0, 2, 4, 6}, odd[] = {1, 3, 5, 7};
static const struct { char tag; double scale; int steps[2]; } cells[40] = {
    {'a', 1.5, {1, 2}}, {'b', -0.25, {3}}};

double table(double x, unsigned i, unsigned j) { return x * weights[i % 3][j % 3]; }
int string(unsigned i) { return "stencil"[i % 8]; }
double table_of_structs(unsigned i, unsigned j) {
  return cells[i % 3].tag * cells[i % 3].scale + cells[i % 3].steps[j % 2];
}
int chosen_table(unsigned i, unsigned j) { return (i & 4 ? even : odd)[j % 4]; }
int table_or_private(unsigned i, unsigned j, short x) {
  short mine[] = {x, 1, 2, x};
  return (i & 1 ? mine : odd)[j % 4];
}
double walked_table(unsigned n) {
  static const double steps[] = {0.5, 0.25, 3, 4, 5};
  double sum = 0;
  for (const double *p = steps; p < steps + n % 6; p++)
    sum += *p;
  return sum;
}

int median(int a, int b, int c) {
  int window[9] = {a, b, c, a ^ b, b ^ c, a ^ c};
  for (int *p = window + 1; p != window + 9; p++)
    for (int *q = p; q > window && q[-1] > q[0]; q--) {
      int swap = q[0];
      q[0] = q[-1];
      q[-1] = swap;
    }
  return window[4];
}

float array_of_pointers(float x, unsigned i, unsigned j) {
  float a[2] = {x, 1}, b[2] = {2, -x}, *rows[3] = {a, b, a + 1};
  *rows[i % 3] += 1;
  return rows[j % 2][i % 2];
}

long copies(long x, unsigned i, unsigned n) {
  unsigned char bytes[40];
  long words[5] = {x, ~x, x / 3, x / 5, x / 7};
  memset(bytes, (int)x, sizeof bytes);
  memcpy(bytes + i % 8, words, n % 32);
  memmove(bytes + n % 7, bytes + i % 7, 33);
  memset(bytes + 3, 0x5a, i % 5);
  memcpy(words, bytes, sizeof words);
  memmove(words + i % 2, words + n % 2, 32);
  return words[n % 5] ^ words[i % 4];
}

int type_punning(double x, unsigned i) {
  union { double d; unsigned char c[8]; short s[4]; } u = {x};
  return u.c[i % 8] + u.s[i % 4];
}

struct rgb { unsigned char r, g, b; };
INLINE struct rgb mix(struct rgb p, struct rgb q) { return p.g > q.g ? p : (struct rgb){q.b, p.r}; }
int three_bytes(unsigned a, unsigned b, unsigned i) {
  struct rgb pixels[3] = {{a, a >> 8, a >> 16}, {b, b >> 8, b >> 16}};
  pixels[i % 3] = mix(pixels[i / 3 % 3], pixels[1]);
  return pixels[a % 3].r + 256 * pixels[b % 3].b;
}

long bit_fields(long a, unsigned i) {
  struct __attribute__((packed)) { long low : 21, high : 19; double after; } fields[2] = {{a, a >> 9, 1}};
  fields[i % 2].high ^= (int)i;
  return fields[i / 2 % 2].low + fields[i % 2].high + (long)fields[i % 2].after;
}

struct point { float x, y, z; };
struct pair { double first, second; };
INLINE struct point turn(struct point p) { return (struct point){p.y, -p.z, p.x}; }
INLINE struct pair order(double a, double b) {
  if (a < b)
    return (struct pair){a, b};
  return (struct pair){b, a};
}
float structs_by_value(float x, float y, unsigned n) {
  struct point p = {x, y, 1};
  for (unsigned i = 0; i < n % 4; i++)
    p = turn(p);
  return p.x - p.y;
}
double pairs_by_value(double a, double b) { return order(a, b).second - order(b, 1).first; }

typedef float float4 __attribute__((vector_size(16)));
typedef unsigned char byte8 __attribute__((vector_size(8)));
float vectors(float x, float y, unsigned i) {
  float4 v = {x, y, 1, 2}, w = __builtin_shufflevector(v, v * v, 7, 0, 5, 2);
  w[i % 4] = 3;
  return __builtin_elementwise_floor(v / w)[i / 4 % 4];
}
long vector_casts(long a, long b) { return (long)((byte8)a * (byte8)b + ((byte8)a > (byte8)b)); }
int vector_reductions(long a) {
  return __builtin_reduce_add((byte8)a) + __builtin_reduce_max((byte8)a);
}

INLINE void add(int *restrict to, const int *restrict from) { *to += *from; }
int hints(short x, unsigned i) {
  int cells[3] = {x, 2, 3};
  __builtin_assume(x < 40000);
  __builtin_prefetch(cells);
  add(cells + i % 2, cells + 2);
  return cells[0] + __builtin_constant_p(x);
}

int control_flow(long a, int b) {
  int sum = 0;
  for (int i = 0; i < (b & 15); i++) {
    switch (a >> i & 7) {
    case 0: continue;
    case 1: case 5: sum += i;
    case 2: sum *= 3; break;
    case 3: return -sum;
    case 4: case 6: case 7: sum ^= b & 255; break;
    default: __builtin_unreachable();
    }
    if (__builtin_expect(sum > 1000, 0))
      break;
  }
  return sum;
}

int jump_into_loop(unsigned a, unsigned n) {
  n %= 9;
  if (a & 1)
    goto middle;
  while (n--) {
    a *= 3;
  middle:
    a ^= a >> 3;
  }
  return a;
}

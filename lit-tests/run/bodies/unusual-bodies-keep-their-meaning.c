// Bodies with hidden state or an order of their own give the plain build's result.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"

#ifdef __aarch64__
#define ROOT(v) "fsqrt %d0, %d0" : "+w"(v)
#else
#define ROOT(v) "sqrtsd %0, %0" : "+x"(v)
#endif
#include <ctype.h>
#include <stdatomic.h>

static _Thread_local double gain = 1;
static _Thread_local double profile[3000];
static int next_id(void) { static int id; return id++; }
static int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }
static double cached_root(double x) {
  static double last = -1, root;
  if (x != last) last = x, root = sqrt(x);
  return root;
}
KERNEL void thread_locals(int n, double *b) {
  gain = 3;
#pragma stencil
  for (int i = 0; i < n; i++) profile[i] = b[i] *= gain; /* parallel */
}
KERNEL void stores_addresses(int n, double **rows, double *b) {
#pragma stencil
  for (int i = 0; i < n; i++) rows[i] = b + i; /* threads */
}
KERNEL void tests_alignment(int n, double *b, const double *a) {
#pragma stencil
  for (int i = 0; i < n; i++) b[i] += ((uintptr_t)&b[i] & 4095) + (a + i == b + 5); /* threads */
}
KERNEL void counter_in_a_helper(int n, double *b) {
#pragma stencil
  for (int i = 0; i < n; i++) b[i] += next_id(); /* parallel */
}
KERNEL void cache_in_a_helper(int n, double *b) {
#pragma stencil
  for (int i = 0; i < n; i++) b[i] += cached_root(i / 10); /* warning: left in 'root' */
}
KERNEL void random_numbers(int n, double *b) {
#pragma stencil
  for (int i = 0; i < n; i++) b[i] += rand() % 9; /* warning: 'rand' */
}
KERNEL void recursion(int n, double *b) {
#pragma stencil
  for (int i = 0; i < n; i++) b[i] += gcd(i, 360); /* warning: 'gcd' */
}
KERNEL void character_classes(int n, uint8_t *text) {
#pragma stencil
  for (int i = 0; i < n; i++) if (isalpha(text[i])) text[i] = toupper(text[i]); /* warning: side effects */
}
KERNEL int atomics(int n, double *b) {
  atomic_int ticket = 0;
#pragma stencil
  for (int i = 0; i < n; i++) b[i] += ticket++; /* warning: atomic */
  return ticket;
}
KERNEL void builtins(int n, double *b, const double *a) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    int product;
    __builtin_prefetch(a + i + 4096);
    if (__builtin_expect(__builtin_mul_overflow(i, 1 << 20, &product), 0)) b[i] += a[i];
  }
}
KERNEL void assembly(int n, double *b) {
#pragma stencil
  for (int i = 0; i < n; i++) __asm__ volatile(ROOT(b[i])); /* warning: assembly */
}
KERNEL void function_pointer(int n, double *b, double (*f)(double)) {
#pragma stencil
  for (int i = 0; i < n; i++) b[i] = f(b[i]); /* warning: pointer */
}
KERNEL void body_changes_the_counter(int n, double *b, const double *a) {
#pragma stencil
  for (int i = 0; i < n; i++) /* warning: iterations */
    if ((b[i] += a[i]) > 50) i++;
}
int main(void) {
  int n = opaque(3000);
  double *a = doubles(n), *b = doubles(n), **rows = allocate(n * sizeof *rows);
  uint8_t *text = bytes(n);
  AFTER(thread_locals(n, b), profile, n);
  stores_addresses(n, rows, b), SHOW(rows[n - 1] - b);
  AFTER(tests_alignment(n - 1, b, b + 1), b, n);
  AFTER(counter_in_a_helper(n, b), b, n), SHOW(next_id());
  AFTER(cache_in_a_helper(n, b), b, n);
  AFTER(random_numbers(n, b), b, n);
  AFTER(recursion(n, b), b, n);
  AFTER(character_classes(n, text), text, n);
  AFTER(SHOW(atomics(n, b)), b, n);
  AFTER(builtins(n, b, a), b, n);
  AFTER(assembly(n, b), b, n);
  AFTER(function_pointer(n, b, sqrt), b, n);
  AFTER(body_changes_the_counter(n, b, a), b, n);
}

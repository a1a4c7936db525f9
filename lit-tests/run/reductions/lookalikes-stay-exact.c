// Running values that resemble reductions but are used, reset or mixed on the way.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"

#define REGION _Pragma("stencil")
KERNEL int prefix_sum(int n, int *out, const int *a) {
  int sum = 0;
  REGION for (int i = 0; i < n; i++) out[i] = sum += a[i]; /* warning: 'sum' */
  return sum;
}
KERNEL int compact(int n, int *out, const int *a) {
  int kept = 0;
  REGION for (int i = 0; i < n; i++) if (a[i] > 500) out[kept++] = a[i]; /* warning: 'kept' */
  return kept;
}
KERNEL unsigned hash(int n, const int *a) {
  unsigned h = 0;
  REGION for (int i = 0; i < n; i++) h = h * 31 + a[i]; /* warning: 'h' */
  return h;
}
KERNEL int alternating(int n, const int *a) {
  int s = 0;
  REGION for (int i = 0; i < n; i++) s = a[i] - s; /* warning: 's' */
  return s;
}
KERNEL int reset(int n, const int *a) {
  int run = 0;
  REGION for (int i = 0; i < n; i++) run = a[i] > 2 ? run + 1 : 0; /* warning: 'run' */
  return run;
}
KERNEL int records(int n, const int *a) {
  int best = 0, count = 0;
  REGION for (int i = 0; i < n; i++) if (a[i] > best) best = a[i], count++; /* warning: 'best'|'count' */
  return count;
}
KERNEL int truncated(int n, const int *a) {
  int s = 0;
  REGION for (int i = 0; i < n; i++) s += (a[i] - 500) * 0.37; /* warning: 's' */
  return s;
}
KERNEL int narrowed_maximum(int n, const int *a) {
  uint8_t top = 0;
  REGION for (int i = 0; i < n; i++) if (a[i] > top) top = a[i]; /* warning: 'top' */
  return top;
}
KERNEL float else_if(int n, const int *a) {
  int low = 2000, high = -1;
  REGION for (int i = 0; i < n; i++) if (a[i] < low) low = a[i]; else if (a[i] > high) high = a[i]; /* warning: 'low'|'high' */
  return low * 1000 + high;
}
KERNEL void ranks(int n, int *out, int *seen, const int *a) {
  REGION for (int i = 0; i < n; i++) out[i] = seen[a[i]]++; /* warning: seen */
}
KERNEL void saturating_bins(int n, int *bins, const int *a) {
  REGION for (int i = 0; i < n; i++) if (bins[a[i]] < 500) bins[a[i]] += i % 9; /* warning: bins */
}
KERNEL void floating_bins(int n, float *bins, const int *a) {
  REGION for (int i = 0; i < n; i++) bins[a[i]] += 0.1f * i; /* warning: reduction */
}
KERNEL int search(int n, const int *a) {
  int i;
  REGION for (i = 0; i < n; i++) if (a[i] == 777) break; /* warning: . */
  return i;
}
int main(void) {
  int n = opaque(30000), *a = ints(n), *out = ints(n), *bins = ints(1000);
  float *weights = floats(1000);
  AFTER(SHOW(prefix_sum(n, out, a)), out, n);
  AFTER(SHOW(compact(n, out, a)), out, n);
  SHOW(hash(n, a));
  SHOW(alternating(n, a));
  SHOW(reset(n, a));
  SHOW(records(n, a));
  SHOW(truncated(n, a));
  SHOW(narrowed_maximum(n, a));
  SHOW(else_if(n, a));
  AFTER(ranks(n, out, bins, a), out, n);
  AFTER(saturating_bins(n, bins, a), bins, 1000);
  AFTER(floating_bins(n, weights, a), weights, 1000);
  SHOW(search(n, a));
}

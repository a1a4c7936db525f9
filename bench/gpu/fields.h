// The CUDA C peers of the time loops that have several fields. Sources and probes are kernels of
// one thread, so nothing crosses to the host between steps.
#ifndef FIELDS_H
#define FIELDS_H

#include "bench/gpu/peer.h"
#include "bench/kernels/kernel.h"

#include <cmath>
#include <vector>

// An array on the device, and the values that it starts with.
template <class T> struct Field {
  std::vector<T> start;
  T *at;

  template <class Value> Field(int d, int h, int w, Value value) {
    for (int z = 0; z < d; z++)
      for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
          start.push_back(value(z, y, x));
    at = on_device<T>(start.size(), start.data());
  }
  size_t bytes() const {
    return start.size() * sizeof(T);
  }
  void reset() const {
    CHECK(cudaMemcpy(at, start.data(), bytes(), cudaMemcpyHostToDevice));
  }
  void print(const char *name) const {
    std::vector<T> end(start.size());
    CHECK(cudaMemcpy(end.data(), at, bytes(), cudaMemcpyDeviceToHost));
    print_checksum(name, end.data(), bytes());
  }
};

template <class T> __global__ void drive(T *source, T amount, const T *probe, T *heard) {
  *source += amount;
  *heard = *probe;
}

__global__ void acoustic(int n, const float *__restrict__ velocity, const float *__restrict__ field,
                         float *__restrict__ other) {
  POINT(n, n, 2);
  int plane = n * n;
  size_t at = (size_t)(blockIdx.z + 2) * plane + (y * n + x);
  const float *p = field + at;
  float near = p[-plane] + p[plane] + p[-n] + p[n] + p[-1] + p[1];
  float far = p[-2 * plane] + p[2 * plane] + p[-2 * n] + p[2 * n] + p[-2] + p[2];
  float laplacian = (4.0f / 3) * near - (1.0f / 12) * far - 7.5f * *p;
  other[at] = 2 * *p - other[at] + velocity[at] * velocity[at] * laplacian;
}

static int run_acoustic(int n, int steps) {
  auto noise = [](int z, int y, int x) { return 1e-6f * ripple(z, y, x); };
  Field<float> velocity(n, n, n, [n](int z, int, int) { return 2 * z < n ? 0.3f : 0.45f; });
  Field<float> p[] = {{n, n, n, noise}, {n, n, n, noise}};
  Field<float> trace(1, 1, steps, [](int, int, int) { return 0.0f; });
  size_t plane = (size_t)n * n, middle = n / 2 * (plane + n + 1);
  auto step = [&](int t) {
    float *next = p[1 - t % 2].at;
    double phase = (t - 20) / 5.0;
    float pulse = t < 41 ? (float)((1 - 2 * phase * phase) * exp(-phase * phase)) : 0;
    OVER(acoustic, n - 4, n - 4, n - 4)(n, velocity.at, p[t % 2].at, next);
    LAUNCH(drive<float>, 1, 1)
    (next + middle - 2 * plane, pulse, next + middle + 2 * plane, trace.at + t);
  };
  time_steps(steps, step, [&] { p[1].reset(); });
  p[steps % 2].print("the field");
  trace.print("the trace");
  return 0;
}

__global__ void reflect(int n, double *h, int along, int across) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at >= n)
    return;
  double *first = h + (size_t)at * along, *last = first + (size_t)(n - 1) * across;
  *first = first[across];
  *last = last[-across];
}

__global__ void accelerate(int n, const double *__restrict__ h, double *__restrict__ u,
                           double *__restrict__ v) {
  POINT(n - 1, n - 1, 0);
  size_t at = (size_t)y * n + x;
  u[at] -= 9.81 * 0.05 * (h[at + 1] - h[at]);
  v[at] -= 9.81 * 0.05 * (h[at + n] - h[at]);
}

__global__ void flow(int n, double *__restrict__ h, const double *__restrict__ u,
                     const double *__restrict__ v) {
  POINT(n, n, 1);
  size_t at = (size_t)y * n + x;
  h[at] -= 10 * 0.05 * (u[at] - u[at - 1] + v[at] - v[at - n]);
}

static int run_shallow_water(int n, int steps) {
  auto still = [](int, int, int) { return 0.0; };
  Field<double> h(1, n, n, [](int, int y, int x) { return 0.01 * ripple(y, x, 0); });
  Field<double> u(1, n, n, still), v(1, n, n, still);
  auto step = [&](int) {
    LAUNCH(reflect, (n + 255) / 256, 256)(n, h.at, 1, n);
    LAUNCH(reflect, (n + 255) / 256, 256)(n, h.at, n, 1);
    OVER(accelerate, n - 1, n - 1, 1)(n, h.at, u.at, v.at);
    OVER(flow, n - 2, n - 2, 1)(n, h.at, u.at, v.at);
  };
  time_steps(steps, step, [&] { h.reset(), u.reset(), v.reset(); });
  h.print("h"), u.print("u"), v.print("v");
  return 0;
}

__global__ void reaction(int n, const float *__restrict__ us, const float *__restrict__ vs,
                         float *__restrict__ next_u, float *__restrict__ next_v) {
  POINT(n, n, 1);
  size_t at = (size_t)y * n + x;
  const float *u = us + at, *v = vs + at;
  float met = *u * *v * *v;
  next_u[at] = *u + 0.16f * (u[-n] + u[n] + u[-1] + u[1] - 4 * *u) - met + 0.035f * (1 - *u);
  next_v[at] = *v + 0.08f * (v[-n] + v[n] + v[-1] + v[1] - 4 * *v) + met - 0.1f * *v;
}

static int run_reaction(int n, int steps) {
  auto first = [](int, int y, int x) { return (float)ripple(y, x, 0) / 64; };
  auto second = [](int, int y, int x) { return (float)ripple(x, y, 0) / 256; };
  Field<float> u[] = {{1, n, n, first}, {1, n, n, first}};
  Field<float> v[] = {{1, n, n, second}, {1, n, n, second}};
  time_steps(steps, [&](int t) {
    OVER(reaction, n - 2, n - 2, 1)(n, u[t % 2].at, v[t % 2].at, u[1 - t % 2].at, v[1 - t % 2].at);
  });
  u[steps % 2].print("u"), v[steps % 2].print("v");
  return 0;
}

struct Vector {
  double *__restrict__ x, *__restrict__ y, *__restrict__ z;
};

// The axes of examples/fdtd.c are x, y and z from the outermost in.
__global__ void magnetic(int n, Vector h, Vector e) {
  POINT(n, n, 0);
  size_t plane = (size_t)n * n, at = blockIdx.z * plane + (y * n + x);
  bool i = (int)blockIdx.z < n - 1, j = y < n - 1, k = x < n - 1;
  if (j && k)
    h.x[at] += 0.55 * (e.y[at + 1] - e.y[at] - e.z[at + n] + e.z[at]);
  if (i && k)
    h.y[at] += 0.55 * (e.z[at + plane] - e.z[at] - e.x[at + 1] + e.x[at]);
  if (i && j)
    h.z[at] += 0.55 * (e.x[at + n] - e.x[at] - e.y[at + plane] + e.y[at]);
}

__global__ void electric(int n, Vector e, Vector h, const double *__restrict__ decays,
                         const double *__restrict__ gains) {
  POINT(n - 1, n - 1, 0);
  size_t plane = (size_t)n * n, at = blockIdx.z * plane + (y * n + x);
  double decay = decays[at], gain = gains[at];
  if (y && x)
    e.x[at] = decay * e.x[at] + gain * (h.z[at] - h.z[at - n] - h.y[at] + h.y[at - 1]);
  if (blockIdx.z && x)
    e.y[at] = decay * e.y[at] + gain * (h.x[at] - h.x[at - 1] - h.z[at] + h.z[at - plane]);
  if (blockIdx.z && y)
    e.z[at] = decay * e.z[at] + gain * (h.y[at] - h.y[at - plane] - h.x[at] + h.x[at - n]);
}

static int run_fdtd(int n, int steps) {
  auto is_inside = [n](int i, int j, int k) {
    double dx = i - 0.6 * n, dy = j - 0.5 * n, dz = k - 0.5 * n;
    return dx * dx + dy * dy + dz * dz < n * n / 24.5;
  };
  auto zero = [](int, int, int) { return 0.0; };
  Field<double> decay(n, n, n,
                      [&](auto... at) { return is_inside(at...) ? (1 - 0.01) / 1.01 : 1; });
  Field<double> gain(n, n, n,
                     [&](auto... at) { return is_inside(at...) ? 0.55 / 4 / 1.01 : 0.55; });
  Field<double> probe(1, 1, steps, zero);
  std::vector<Field<double>> fields;
  for (int i = 0; i < 6; i++)
    fields.emplace_back(n, n, n, zero);
  Vector e = {fields[0].at, fields[1].at, fields[2].at};
  Vector h = {fields[3].at, fields[4].at, fields[5].at};
  double *source = e.z + ((size_t)(n / 3) * n + n / 2) * n + n / 2;
  auto step = [&](int t) {
    double phase = (t - 12) / 4.0;
    OVER(magnetic, n, n, n)(n, h, e);
    OVER(electric, n - 1, n - 1, n - 1)(n, e, h, decay.at, gain.at);
    LAUNCH(drive<double>, 1, 1)
    (source, -(phase * exp(-phase * phase)), source + (2 * (size_t)n + 1) * n, probe.at + t);
  };
  time_steps(steps, step, [&] { fields[2].reset(); });
  probe.print("the probe");
  fields[0].print("Ex"), fields[1].print("Ey"), fields[2].print("Ez");
  return 0;
}

#endif

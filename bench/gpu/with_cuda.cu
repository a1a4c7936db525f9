// The benchmark kernels as one would first write them in CUDA C: a thread for each point, reading
// global memory. Built with --fmad=false, they give the bits of the C programs.
#include "bench/gpu/fields.h"

#include <string>

#define GRID_KERNEL(name)                                                                          \
  __global__ void name(int n, const double *__restrict__ in, double *__restrict__ out)
#define FILTER(name, ...)                                                                          \
  __global__ void name(int w, int h, const uint8_t *__restrict__ in, uint8_t *__restrict__ out,    \
                       ##__VA_ARGS__)

GRID_KERNEL(sweep) {
  POINT(n, n, 1);
  const double *p = in + (size_t)y * n + x;
  out[p - in] = 0.2 * p[0] + 0.15 * (p[-n] + p[n] + p[-1] + p[1]) +
                0.05 * (p[-n - 1] + p[-n + 1] + p[n - 1] + p[n + 1]);
}

GRID_KERNEL(jacobi) {
  POINT(n, n, 1);
  const double *p = in + (size_t)y * n + x;
  out[p - in] = 0.2 * (p[0] + p[-n] + p[n] + p[-1] + p[1]);
}

GRID_KERNEL(heat3d) {
  POINT(n, n, 1);
  int plane = n * n;
  const double *p = in + (size_t)(blockIdx.z + 1) * plane + (y * n + x);
  out[p - in] = 0.4 * p[0] + 0.1 * (p[-plane] + p[plane] + p[-n] + p[n] + p[-1] + p[1]);
}

static __device__ int clamp(int index, int count) {
  return min(max(index, 0), count - 1);
}

static __device__ int middle(int a, int b, int c) {
  return max(min(a, b), min(max(a, b), c));
}

#define AT(array, dy, dx) (array)[clamp(y + (dy), h) * w + clamp(x + (dx), w)]

GRID_KERNEL(clamped) {
  int w = n, h = n;
  POINT(w, h, 0);
  out[y * w + x] =
      0.2 * (AT(in, 0, 0) + AT(in, -1, 0) + AT(in, 1, 0) + AT(in, 0, -1) + AT(in, 0, 1));
}

#define EACH_NEIGHBOUR                                                                             \
  for (int dy = -1; dy <= 1; dy++)                                                                 \
    for (int dx = -1; dx <= 1; dx++)

__global__ void blur_rows(int w, int h, const uint8_t *__restrict__ in,
                          uint16_t *__restrict__ rows) {
  POINT(w, h, 0);
  rows[y * w + x] =
      AT(in, 0, -2) + 4 * AT(in, 0, -1) + 6 * in[y * w + x] + 4 * AT(in, 0, 1) + AT(in, 0, 2);
}

static __device__ int blur_column(int w, int h, const uint16_t *__restrict__ rows, int y, int x) {
  int near = AT(rows, -1, 0) + AT(rows, 1, 0), far = AT(rows, -2, 0) + AT(rows, 2, 0);
  return (6 * rows[y * w + x] + 4 * near + far + 128) / 256;
}

FILTER(gaussian, const uint16_t *__restrict__ rows) {
  POINT(w, h, 0);
  out[y * w + x] = blur_column(w, h, rows, y, x);
}

FILTER(unsharp, const uint16_t *__restrict__ rows, float amount) {
  POINT(w, h, 0);
  int pixel = in[y * w + x], detail = pixel - blur_column(w, h, rows, y, x);
  out[y * w + x] = clamp((int)(pixel + amount * detail + 0.5f), 256);
}

FILTER(sobel) {
  POINT(w, h, 0);
  int gx = 0, gy = 0;
  EACH_NEIGHBOUR {
    gx += dx * (dy ? 1 : 2) * AT(in, dy, dx);
    gy += dy * (dx ? 1 : 2) * AT(in, dy, dx);
  }
  out[y * w + x] = min(abs(gx) + abs(gy), 255);
}

FILTER(sharpen) {
  POINT(w, h, 0);
  int sum = 0;
  EACH_NEIGHBOUR {
    sum += (dx || dy ? -1 : 9) * AT(in, dy, dx);
  }
  out[y * w + x] = clamp(sum, 256);
}

FILTER(convolve, const float *__restrict__ mask) {
  POINT(w, h, 0);
  float sum = 0;
  EACH_NEIGHBOUR {
    sum += mask[3 * dy + dx + 4] * AT(in, dy, dx);
  }
  out[y * w + x] = clamp((int)(sum + 0.5f), 256);
}

FILTER(dilate) {
  POINT(w, h, 0);
  int most = 0;
  EACH_NEIGHBOUR {
    most = max(most, (int)AT(in, dy, dx));
  }
  out[y * w + x] = most;
}

FILTER(median) {
  POINT(w, h, 0);
  int low = 0, mid[3], high = 255;
  for (int dx = -1; dx <= 1; dx++) {
    int a = AT(in, -1, dx), b = AT(in, 0, dx), c = AT(in, 1, dx);
    low = max(low, min(min(a, b), c));
    mid[dx + 1] = middle(a, b, c);
    high = min(high, max(max(a, b), c));
  }
  out[y * w + x] = middle(low, middle(mid[0], mid[1], mid[2]), high);
}

FILTER(life) {
  POINT(w, h, 0);
  int rows[] = {y ? y - 1 : h - 1, y, y + 1 < h ? y + 1 : 0};
  int columns[] = {x ? x - 1 : w - 1, x, x + 1 < w ? x + 1 : 0};
  int alive = in[y * w + x], neighbours = -alive;
  EACH_NEIGHBOUR {
    neighbours += in[rows[dy + 1] * w + columns[dx + 1]];
  }
  out[y * w + x] = neighbours == 3 || (neighbours == 2 && alive);
}

static int step_grid(void (*kernel)(int, const double *, double *), bool is_cube, int argc,
                     char **argv) {
  int n = argument(argc, argv, 1, 3, 100), steps = argument(argc, argv, 2, 0, 10);
  int planes = is_cube ? n : 1, side = kernel == clamped ? n : n - 2;
  size_t count = (size_t)planes * n * n;
  double *grid = static_cast<double *>(reserve(count, sizeof *grid)), *at = grid;
  for (int z = 0; z < planes; z++)
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++)
        *at++ = is_cube ? ripple(z, y, x) : ripple(y, x, 0);
  double *grids[] = {on_device<double>(count, grid), on_device<double>(count, grid)};
  time_steps(steps, [&](int step) {
    OVER(kernel, side, side, is_cube ? n - 2 : 1)(n, grids[step % 2], grids[1 - step % 2]);
  });
  CHECK(cudaMemcpy(grid, grids[steps % 2], count * sizeof *grid, cudaMemcpyDeviceToHost));
  print_checksum("the grid", grid, count * sizeof *grid);
  free(grid);
  return 0;
}

static int filter(const std::string &name, int argc, char **argv) {
  auto *plain = name == "sobel"     ? sobel
                : name == "sharpen" ? sharpen
                : name == "dilate"  ? dilate
                : name == "median"  ? median
                : name == "life"    ? life
                                    : nullptr;
  if (!plain && name != "convolve" && name != "gaussian" && name != "unsharp")
    return NO_SUCH_KERNEL;
  Trial trial = new_trial(argc, argv, name == "life" ? CELLS : BYTES);
  int w = trial.width, h = trial.height;
  size_t count = pixel_count(&trial);
  uint8_t *in = on_device<uint8_t>(count, trial.in), *out = on_device<uint8_t>(count);
  uint16_t *rows = on_device<uint16_t>(count);
  float *mask = on_device<float>(9, trial.mask);
  time_steps(trial.repetitions + 1, [&](int) {
    if (plain) {
      OVER(plain, w, h, 1)(w, h, in, out);
    } else if (name == "convolve") {
      OVER(convolve, w, h, 1)(w, h, in, out, mask);
    } else {
      OVER(blur_rows, w, h, 1)(w, h, in, rows);
      if (name == "gaussian")
        OVER(gaussian, w, h, 1)(w, h, in, out, rows);
      else
        OVER(unsharp, w, h, 1)(w, h, in, out, rows, trial.amount);
    }
  });
  CHECK(cudaMemcpy(trial.out, out, count, cudaMemcpyDeviceToHost));
  return end_trial(&trial);
}

int main(int argc, char **argv) {
  std::string name = start_peer(argc, argv);
  if (name == "sweep" || name == "jacobi")
    return step_grid(name == "sweep" ? sweep : jacobi, false, argc, argv);
  if (name == "clamped")
    return step_grid(clamped, false, argc, argv);
  auto *fields = name == "acoustic"        ? run_acoustic
                 : name == "shallow-water" ? run_shallow_water
                 : name == "reaction"      ? run_reaction
                 : name == "fdtd"          ? run_fdtd
                                           : nullptr;
  if (fields)
    return fields(argument(argc, argv, 1, 10, 100), argument(argc, argv, 2, 1, 10));
  return name == "heat3d" ? step_grid(heat3d, true, argc, argv) : filter(name, argc, argv);
}

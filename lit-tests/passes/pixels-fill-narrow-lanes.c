// The interior of each filter is vectorised, in lanes as narrow as its values allow.
// A GPU target is named, since its tile changes what is known of the loads.
// DEFINE: %{assembly} = %{stencil} -O2 -fplugin-arg-stencil-targets=spirv -S %s -o -
// DEFINE: %{check} = sed -n '/^[.L]*__stencil_filter.*_avx2:/,/cfi_endproc/p' | FileCheck %s
// RUN: %{assembly} -DSHARPEN | %{check} --check-prefix=SHARPEN --implicit-check-not='vpaddd{{.*}}ymm'
// RUN: %{assembly} -DLIFE | %{check} --check-prefix=LIFE --implicit-check-not=vpinsrb
// RUN: %{assembly} -DMEDIAN | %{check} --check-prefix=MEDIAN --implicit-check-not=vpinsrb --implicit-check-not=vpalignr
// RUN: %{assembly} -DCHANNELS | %{check} --check-prefix=CHANNELS --implicit-check-not=vpshufb
// RUN: %{assembly} -DEDGE | %{check} --check-prefix=EDGE
// RUN: %{assembly} -DRADIUS | %{check} --check-prefix=RADIUS
// RUN: %{diagnose} -DSHARPEN -Rpass=stencil 2>&1 | FileCheck %s --check-prefix=REMARK

// clang-format off
static int clamp(int i, int n) { return i < 0 ? 0 : i >= n ? n - 1 : i; }
#define AT(dy, dx) in[clamp(y + (dy), h) * w + clamp(x + (dx), w)]

// REMARK: 2 parallel loops, border split from the interior
void filter(int h, int w, int r, unsigned char *out, const unsigned char *in) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
#if defined SHARPEN
      // SHARPEN: vpaddw {{.*}}%ymm
      // SHARPEN: vpackuswb %ymm
      out[y * w + x] = clamp(5 * AT(0, 0) - AT(-1, 0) - AT(1, 0) - AT(0, -1) - AT(0, 1), 256);
#elif defined LIFE
      // LIFE: vpaddusb {{.*}}%ymm
      // LIFE: vpcmpeqb {{.*}}%ymm
      int n = 0;
      for (int k = 0; k < 9; k++)
        if (k != 4) n += in[(y + k / 3 - 1 + h) % h * w + (x + k % 3 - 1 + w) % w];
      out[y * w + x] = n == 3 || (n == 2 && in[y * w + x]);
#elif defined MEDIAN
      // MEDIAN: vp{{min|max}}ub {{.*}}%ymm
      unsigned char s[5] = {AT(0, 0), AT(-1, 0), AT(1, 0), AT(0, -1), AT(0, 1)};
      for (int k = 1; k < 5; k++)
        for (int q = k; q > 0 && s[q - 1] > s[q]; q--) {
          unsigned char t = s[q];
          s[q] = s[q - 1], s[q - 1] = t;
        }
      out[y * w + x] = s[2];
#elif defined EDGE
      // EDGE: vpavgb {{.*}}), %ymm
      if (y == 0 || x == 0 || y == h - 1 || x == w - 1) out[y * w + x] = in[y * w + x];
      else out[y * w + x] = (in[(y - 1) * w + x - 1] + in[(y + 1) * w + x + 1] + 1) / 2;
#elif defined CHANNELS
      // CHANNELS: vpavgb {{.*}}%ymm
      for (int c = 0; c < 3; c++)
        out[3 * (y * w + x) + c] = (in[3 * (y * w + clamp(x - 1, w)) + c] + in[3 * (y * w + clamp(x + 1, w)) + c] + 1) / 2;
#else
      // RADIUS: vpmaxub {{.*}}%ymm
      unsigned char most = 0;
      for (int dy = -r; dy <= r; dy++)
        for (int dx = -r; dx <= r; dx++) most = AT(dy, dx) > most ? AT(dy, dx) : most;
      out[y * w + x] = most;
#endif
    }
}

// The filters that NPP has, with replicated borders. Its Gaussian has other weights, and its Sobel
// gives 16 bits, so the results are not compared.
#include "bench/gpu/peer.h"

#include <nppi.h>

#include <functional>
#include <map>
#include <string>

// A positive status is only a warning.
static void check_npp(NppStatus status) {
  if (status < 0) {
    fprintf(stderr, "NPP failed with %d\n", (int)status);
    exit(1);
  }
}

static NppStreamContext default_stream_context() {
  NppStreamContext context = {};
  cudaDeviceProp device;
  CHECK(cudaGetDevice(&context.nCudaDeviceId));
  CHECK(cudaGetDeviceProperties(&device, context.nCudaDeviceId));
  CHECK(cudaStreamGetFlags(context.hStream, &context.nStreamFlags));
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;
  return context;
}

int main(int argc, char **argv) {
  std::string name = start_peer(argc, argv);
  const NppiBorderType border = NPP_BORDER_REPLICATE;
  const NppiPoint origin = {0, 0}, centre = {1, 1};
  const NppiSize window = {3, 3};
  NppStreamContext context = default_stream_context();
  NppiSize size;
  Npp8u *in, *out, *scratch;
  Npp16s *magnitudes;
  Npp32s *sharp;
  Npp32f *mask;
#define PICTURES in, size.width, size, origin, out, size.width, size
  std::map<std::string, std::function<NppStatus()>> filters = {
      {"gaussian",
       [&] {
         return nppiFilterGaussBorder_8u_C1R_Ctx(PICTURES, NPP_MASK_SIZE_5_X_5, border, context);
       }},
      {"sobel",
       [&] {
         return nppiGradientVectorSobelBorder_8u16s_C1R_Ctx(
             in, size.width, size, origin, nullptr, 0, nullptr, 0, magnitudes, 2 * size.width,
             nullptr, 0, size, NPP_MASK_SIZE_3_X_3, nppiNormL1, border, context);
       }},
      {"sharpen",
       [&] {
         return nppiFilterBorder_8u_C1R_Ctx(PICTURES, sharp, window, centre, 1, border, context);
       }},
      {"convolve",
       [&] {
         return nppiFilterBorder32f_8u_C1R_Ctx(PICTURES, mask, window, centre, border, context);
       }},
      {"dilate", [&] { return nppiDilate3x3Border_8u_C1R_Ctx(PICTURES, border, context); }},
      {"median",
       [&] {
         return nppiFilterMedianBorder_8u_C1R_Ctx(PICTURES, window, centre, scratch, border,
                                                  context);
       }},
  };
  auto filter = filters.find(name);
  if (filter == filters.end())
    return NO_SUCH_KERNEL;

  Trial trial = new_trial(argc, argv, BYTES);
  size = {trial.width, trial.height};
  size_t count = pixel_count(&trial);
  const Npp32s sharp_weights[] = {-1, -1, -1, -1, 9, -1, -1, -1, -1};
  Npp32u scratch_size = 0;
  if (name == "median")
    check_npp(nppiFilterMedianBorderGetBufferSize_8u_C1R_Ctx(size, window, &scratch_size, border,
                                                             context));
  in = on_device<Npp8u>(count, trial.in);
  out = on_device<Npp8u>(count);
  scratch = on_device<Npp8u>((size_t)scratch_size + 1);
  magnitudes = on_device<Npp16s>(count);
  sharp = on_device<Npp32s>(9, sharp_weights);
  mask = on_device<Npp32f>(9, trial.mask);
  time_steps(trial.repetitions + 1, [&](int) { check_npp(filter->second()); });
  return 0;
}

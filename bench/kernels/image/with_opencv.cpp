// The filters in OpenCV. Outputs and intermediates keep their memory from call to call.
//
//   usage: with_opencv FILTER [the arguments in trial.h]
#include "trial.h"

#include <opencv2/imgproc.hpp>

#include <functional>
#include <map>
#include <string>

using cv::BORDER_REPLICATE;
using cv::Mat;

static void gaussian(const Mat &in, Mat &out) {
  cv::GaussianBlur(in, out, {5, 5}, 0, 0, BORDER_REPLICATE);
}

static void sobel(const Mat &in, Mat &out) {
  static Mat gx, gy, across, down;
  cv::spatialGradient(in, gx, gy, 3, BORDER_REPLICATE);
  cv::convertScaleAbs(gx, across);
  cv::convertScaleAbs(gy, down);
  cv::add(across, down, out);
}

static void convolve(const Mat &in, Mat &out, const Mat &mask) {
  cv::filter2D(in, out, -1, mask, {-1, -1}, 0, BORDER_REPLICATE);
}

static void dilate(const Mat &in, Mat &out) {
  cv::dilate(in, out, Mat(), {-1, -1}, 1, BORDER_REPLICATE);
}

static void median(const Mat &in, Mat &out) {
  cv::medianBlur(in, out, 3);
}

static void unsharp(const Mat &in, Mat &out, float amount) {
  static Mat blurred;
  cv::GaussianBlur(in, blurred, {5, 5}, 0, 0, BORDER_REPLICATE);
  cv::addWeighted(in, 1 + amount, blurred, -amount, 0, out);
}

static void harris(const Mat &in, Mat &out) {
  cv::cornerHarris(in, out, 3, 3, 0.04, BORDER_REPLICATE);
}

int main(int argc, char **argv) {
  std::string name = argc > 1 ? argv[1] : "";
  Trial trial = new_trial(argc - 1, argv + 1, name == "harris" ? FLOATS : BYTES);
  int type = trial.pixels == FLOATS ? CV_32F : CV_8U;
  Mat in(trial.height, trial.width, type, trial.in), out(in.size(), type, trial.out);
  Mat mask(3, 3, CV_32F, trial.mask);
  std::map<std::string, std::function<void()>> filters = {
      {"gaussian", [&] { gaussian(in, out); }},
      {"sobel", [&] { sobel(in, out); }},
      {"convolve", [&] { convolve(in, out, mask); }},
      {"dilate", [&] { dilate(in, out); }},
      {"median", [&] { median(in, out); }},
      {"unsharp", [&] { unsharp(in, out, trial.amount); }},
      {"harris", [&] { harris(in, out); }},
  };
  auto filter = filters.find(name);
  if (filter == filters.end()) {
    fprintf(stderr, "no filter is called '%s'\n", name.c_str());
    return 2;
  }
  while (repeat(&trial))
    filter->second();
  return end_trial(&trial);
}

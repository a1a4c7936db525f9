// RUN: %{compare} %s --functions '*' --targets none -std=c++20
// RUN: %{stencil} -O2 -std=c++20 -fplugin-arg-stencil-survey -fno-caret-diagnostics -S %s -o %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark
#include <cstdio>
#include <string>
#include <vector>

struct Labels {
  std::string texts[40]; // whose loops the user has not written
};

std::string halve(std::vector<float> &values) {
  // CHECK: remark: survey: put {{.*}} the function 'halve',
  for (float &value : values) /* parallel */
    value /= 2;
  return {};
}

int main() {
  std::vector<float> values(30000, 7);
  auto add = [](std::vector<float> &all, auto term) {
    // CHECK: remark: survey: put {{.*}}main::$_0::operator()<int>
    for (auto at = all.begin(); at != all.end(); ++at) /* parallel */
      *at += term;
  };
  add(values, 3);
  Labels labels, copy = labels;
  copy.texts[1] = halve(values);
  std::printf("%a%s\n", values[29999], copy.texts[1].c_str());
}

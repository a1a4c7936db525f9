// Correlates the channels of an antenna array, and forms beams, with std::complex.
#include "../speed.h"
#include <complex>
#include <vector>
using Sample = std::complex<float>;
using Block = std::vector<std::vector<Sample>>;
KERNEL void form(const Block &signal, const Block &weight, Block &beam, std::vector<float> &power) {
  PARALLEL
  for (size_t b = 0; b < beam.size(); b++) {
    float total = 0;
    for (size_t t = 0; t < beam[b].size(); t++) {
      Sample sum = 0;
      for (size_t a = 0; a < signal.size(); a++) sum += std::conj(weight[b][a]) * signal[a][t];
      beam[b][t] = sum;
      total += std::norm(sum);
    }
    power[b] = total;
  }
}
static Block block(int rows, int columns) {
  Block result(rows, std::vector<Sample>(columns));
  for (auto &row : result) memcpy((void *)row.data(), floats(2 * columns), columns * sizeof(Sample));
  return result;
}
int main() {
  int beams = opaque(48), antennas = opaque(32), samples = scaled(2000, 1);
  Block signal = block(antennas, samples), weight = block(beams, antennas), beam = block(beams, samples);
  std::vector<float> power(beams);
  TIME(10, form(signal, weight, beam, power), power.data(), beams);
}

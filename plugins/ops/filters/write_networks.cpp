// A program of the build, which writes the networks of compiled_networks.cpp to a file.
#include <fstream>

#include "compiled_networks.hpp"

int main(int count, char** arguments) {
  if (count != 2) {
    return 2;
  }
  std::ofstream file(arguments[1]);
  for (size_t index = 0; index < filters::compiled_medians.size(); ++index) {
    const auto& [radius, tile] = filters::compiled_medians[index];
    const int64_t size = (2 * radius[0] + 1) * (2 * radius[1] + 1) * (2 * radius[2] + 1);
    const filters::Window window{radius, {}, size, VX_BORDER_NEAREST, COMBINE_RANK, size / 2};
    file << filters::macro_of("NETWORK_" + std::to_string(index),
                              filters::rank_network(window, tile[VX_Y], tile[VX_Z], true));
  }
  file.close();
  return file.fail() ? 1 : 0;
}

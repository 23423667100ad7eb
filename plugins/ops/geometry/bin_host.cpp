#include "bin_host.hpp"

namespace geometry {

void bin_on_host(const vx::Call& call, const std::array<int64_t, 3>& factor) {
  const auto reader = call.reader<float>();
  const auto writer = call.writer<float>();
  const int64_t* from = call.input_region().extent;
  const int64_t* to = call.region().extent;
  const int64_t rows = to[VX_Y] * to[VX_Z];
  const int64_t lines = factor[VX_Y] * factor[VX_Z];
  const int64_t piece = std::min(to[VX_X], vx::divide_up(2048, factor[VX_X]));
  const double share = 1 / static_cast<double>(lines * factor[VX_X]);
  const int64_t grain = vx::divide_up(1 << 16, lines * from[VX_X]);
  vx::parallel_ranges(call.host(), rows, grain, [&](int64_t first, int64_t last, int) {
    call.progress(static_cast<double>(first) / static_cast<double>(rows));
    std::vector<float> spare(piece * factor[VX_X]);
    std::vector<double> sums(spare.size());
    const auto make_piece = [&](int64_t row, int64_t left, int64_t count, float* means) {
      const int64_t columns = count * factor[VX_X];
      std::fill_n(sums.begin(), columns, 0.0);
      const int64_t top =
          row / to[VX_Y] * factor[VX_Z] * from[VX_Y] + row % to[VX_Y] * factor[VX_Y];
      for (int64_t z = 0; z < factor[VX_Z]; ++z) {
        for (int64_t y = 0; y < factor[VX_Y]; ++y) {
          const int64_t start = (top + z * from[VX_Y] + y) * from[VX_X] + left * factor[VX_X];
          const float* values = reader.read(start, columns, spare.data());
          std::transform(values, values + columns, sums.begin(), sums.begin(), std::plus<double>());
        }
      }
      for (int64_t x = 0; x < count; ++x) {
        double sum = 0;
        for (int64_t column = x * factor[VX_X]; column < (x + 1) * factor[VX_X]; ++column) {
          sum += sums[column];
        }
        means[x] = static_cast<float>(sum * share);
      }
    };
    for (int64_t row = first; row < last; ++row) {
      for (int64_t left = 0; left < to[VX_X]; left += piece) {
        const int64_t count = std::min(piece, to[VX_X] - left);
        writer.write(row * to[VX_X] + left, count, spare.data(),
                     [&](float* means) { make_piece(row, left, count, means); });
      }
    }
  });
}

}  // namespace geometry

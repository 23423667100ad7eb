#include <voxloom/sdk/line_filter.hpp>

#include "separable.hpp"
#include "weighted_rows.hpp"

namespace filters {
namespace {

template <class T>
struct Correlation {
  std::array<int64_t, 3> radius{};
  uint32_t border;
  int64_t planes_at_once = rows_at_once;
  bool is_flat;
  std::array<std::vector<T>, 3> weights;

  explicit Correlation(const Separable& filter)
      : border(filter.border), is_flat(filter.taps[VX_Z].is_identity()) {
    for (int axis = VX_X; axis <= VX_Z; ++axis) {
      radius[axis] = filter.taps[axis].radius();
      weights[axis].assign(filter.taps[axis].weights.begin(), filter.taps[axis].weights.end());
    }
  }

  void across(int axis, const T* const* rows, std::span<T* const> results, int64_t count) const {
    weighted_rows(rows, weights[axis], results, count);
  }

  void along(const T* line, T* result, int64_t count) const {
    thread_local std::vector<const T*> shifted;
    shifted.resize(weights[VX_X].size());
    for (const T*& row : shifted) {
      row = line++;
    }
    weighted_rows(shifted.data(), weights[VX_X], {&result, 1}, count);
  }
};

}  // namespace

void correlate_on_host(const vx::Call& call, const Separable& filter) {
  if (call.output().type == VX_FLOAT32) {
    vx::LineFilter<float, Correlation<float>>::run(call, Correlation<float>(filter));
  } else {
    vx::LineFilter<double, Correlation<double>>::run(call, Correlation<double>(filter));
  }
}

}  // namespace filters

#include "moments.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace measurement {

void Moments::add(const Moments& other) {
  voxels += other.voxels;
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    index_sums[axis] += other.index_sums[axis];
    first[axis] = std::min(first[axis], other.first[axis]);
    last[axis] = std::max(last[axis], other.last[axis]);
  }
  if (values > 0 && other.values > 0) {  // Chan, Golub and LeVeque, 1979.
    const long double apart = other.sum / other.values - sum / values;
    spread += apart * apart * values * other.values / (values + other.values);
  }
  spread += other.spread;
  sum += other.sum;
  values += other.values;
  least = std::min(least, other.least);
  greatest = std::max(greatest, other.greatest);
  whole_sum += other.whole_sum;
  whole_squares += other.whole_squares;
}

std::vector<Moments> combined(const std::vector<std::span<const Moments>>& lists) {
  std::vector<const Moments*> all;
  // A label, and below it a place in `all`.
  std::vector<uint64_t> order;
  for (const auto& list : lists) {
    for (const Moments& moments : list) {
      order.push_back(moments.label << 32U | all.size());
      all.push_back(&moments);
    }
  }
  hwy::Sorter()(order.data(), order.size(), hwy::SortAscending());
  std::vector<Moments> result;
  result.reserve(order.size());
  for (const uint64_t key : order) {
    const Moments* moments = all[key & UINT32_MAX];
    if (result.empty() || result.back().label != moments->label) {
      result.push_back(*moments);
    } else {
      result.back().add(*moments);
    }
  }
  return result;
}

vx::Error bad_labels() {
  return vx::invalid(
      "labels must be whole numbers from 0 to 4294967295, and these are not; the labels come first "
      "in `in`");
}

}  // namespace measurement

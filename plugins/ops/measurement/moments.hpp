// What is known of a label, in a form that merges.
#pragma once

#include <voxloom/sdk/operation.hpp>

namespace measurement {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

/// Whether sums of the type are kept as integers, and so do not depend on their order.
constexpr bool sums_exactly(vx_type type) {
  return !vx::is_float(type) && vx::type_bytes(type) <= 4;
}

/// States are aligned to 8 bytes, and wide members would ask for 16.
#pragma pack(push, 8)
struct Moments {
  uint64_t label = 0;
  int64_t voxels = 0;
  Wide index_sums[3] = {};
  int64_t first[3] = {INT64_MAX, INT64_MAX, INT64_MAX};
  int64_t last[3] = {};

  /// Of the values that are not NaN.
  int64_t values = 0;
  double least = std::numeric_limits<double>::infinity();
  double greatest = -std::numeric_limits<double>::infinity();
  /// For types that sum exactly.
  Wide whole_sum = 0;
  UnsignedWide whole_squares = 0;
  /// For the rest: the sum, and that of squared distances from the mean.
  long double sum = 0;
  long double spread = 0;

  void add(const Moments& other);
};
#pragma pack(pop)

/// Sorts by label, and adds up those with one label in the order that they had.
std::vector<Moments> combined(const std::vector<std::span<const Moments>>& lists);

/// Each gives one entry for each label of the call's tile.
std::vector<Moments> moments_on_host(const vx::Call& call);
std::vector<Moments> moments_with_kernel(const vx::Call& call);
/// The most scratch memory that moments_with_kernel takes, however many labels there are.
int64_t table_bytes(const vx::Step& step, const vx_device_info& device, const vx_region& region);

vx::Error bad_labels();

}  // namespace measurement

#include "lsm.hpp"

#include <bit>

namespace tiff_format::lsm {
namespace {

/// Places in the CZ_LSMINFO record, whose numbers are little-endian.
constexpr size_t slices_at = 16;
constexpr size_t channels_at = 20;
constexpr size_t frames_at = 24;
constexpr size_t voxel_metres_at = 40;
constexpr size_t scan_type_at = 88;
constexpr size_t interval_at = 112;

}  // namespace

void read(const Listing& listing, int64_t pages, Stack& stack) {
  const auto field = [&](size_t place, size_t bytes) {
    uint64_t value = 0;
    while (bytes > 0) {
      value = value << 8 | static_cast<uint8_t>(listing.lsm_record[place + --bytes]);
    }
    return value;
  };
  const auto refusal = [](const char* cause) {
    return vx::file_error(vx::text("it is an LSM file ", cause, "; export it as OME-TIFF"));
  };
  if (listing.lsm_record.size() < interval_at + sizeof(double)) {
    throw refusal("with a damaged description");
  }
  if (listing.file_size > UINT32_MAX) {
    throw refusal("over 4 GB, whose offsets wrap around");
  }
  // A stack, a series of planes, or a series of stacks.
  if (const uint64_t scan = field(scan_type_at, 2); scan != 0 && scan != 3 && scan != 6) {
    throw refusal("of lines, points or regions");
  }
  stack.order = {VX_Z, VX_T, VX_C};
  for (const auto& [axis, place] : {std::pair(VX_Z, slices_at), {VX_T, frames_at}}) {
    if (field(place, 4) > 1) {
      stack.set_planes(axis, static_cast<int64_t>(field(place, 4)));
    }
  }
  stack.require_pages(pages);
  if (stack.plane_count() != pages || field(channels_at, 4) != stack.samples) {
    throw refusal("of several positions or tiles");
  }
  for (int axis = 0; axis < vx::spatial_rank(stack.info); ++axis) {
    const auto metres = std::bit_cast<double>(field(voxel_metres_at + 8 * axis, 8));
    if (std::isnormal(metres)) {
      stack.info.spacing[axis] = std::abs(metres) * 1e6;
      stack.info.unit = VX_UNIT_UM;
    }
  }
  const auto interval = std::bit_cast<double>(field(interval_at, 8));
  if (vx::has_axis(stack.info, VX_T) && std::isnormal(interval)) {
    stack.info.time_step = std::abs(interval);
  }
}

}  // namespace tiff_format::lsm

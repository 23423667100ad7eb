#include <bit>

#include "measure.kernel.h"
#include "records.hpp"

namespace measurement {
namespace {

Layout layout_of(const vx::Step& step) {
  return layout_for(step.input_count() > 1 ? step.input(1).type : vx_type{VX_UINT8});
}

/// The table takes at most a word for each voxel, which also keeps its indices within 31 bits.
int64_t most_slots(const Layout& layout, const vx_region& region) {
  const int64_t words = std::max<int64_t>(vx::element_count(region), 4096);
  return static_cast<int64_t>(std::bit_floor<uint64_t>(words / layout.record_words()));
}

/// The labels whose hashes lie in a range. No two labels have one hash.
struct Share {
  int64_t first_hash = 0;
  int64_t hashes = int64_t{1} << 32;
};

/// Empty if the table has too few slots.
std::vector<uint32_t> fill_table(const vx::Call& call, const Layout& layout, int64_t slots,
                                 const Share& share) {
  const int64_t* extent = call.region().extent;
  const bool has_image = call.input_count() > 1;
  // Long walks make fewer threads meet at a large object's record, but there must be enough
  // threads, and none may run for long where each voxel has another label.
  const int64_t voxels = vx::element_count(call.region());
  const int64_t longest = (call.device().flags & VX_DEVICE_GPU) != 0 ? 128 : 16;
  const int64_t walk = std::clamp<int64_t>(voxels >> 20, 8, longest);
  // The second launch for 64-bit pixels must find the records that the first used.
  const int64_t crowd =
      vx::type_bytes(layout.type) == 8 ? UINT32_MAX : std::max<int64_t>(voxels / 256, 1 << 14);
  const auto records = call.scratch<uint32_t>(slots * layout.record_words());
  const auto faults = call.scratch<uint32_t>(1);
  records.fill(0);
  faults.fill(0);
  for (int low_words = 0; low_words <= (vx::type_bytes(layout.type) == 8 ? 1 : 0); ++low_words) {
    call.launch(measure_kernel,
                vx::line_grid(vx::divide_up(extent[VX_X], 4) * vx::divide_up(extent[VX_Y], walk) *
                              extent[VX_Z]),
                {{"Label", vx::type(call.input().type)},
                 {"Pixel", vx::type(layout.type)},
                 {"HAS_IMAGE", has_image ? 1 : 0},
                 {"SUM_WORDS", layout.sum_words},
                 {"RECORD_WORDS", layout.record_words()},
                 {"width", extent[VX_X]},
                 {"height", extent[VX_Y]},
                 {"depth", extent[VX_Z]},
                 {"walk", walk},
                 {"slots", slots},
                 {"low_words", low_words},
                 {"crowd", crowd},
                 {"first_hash", share.first_hash},
                 {"last_hash", share.first_hash + share.hashes - 1},
                 {"labels", vx::input(0)},
                 {"image", vx::input(has_image ? 1 : 0)},
                 {"records", records},
                 {"faults", faults}});
  }
  const uint32_t fault = faults.download()[0];
  if ((fault & LABEL_IS_BAD) != 0) {
    throw bad_labels();
  }
  return fault == TABLE_IS_FULL ? std::vector<uint32_t>() : records.download();
}

}  // namespace

int64_t table_bytes(const vx::Step& step, const vx_device_info& device, const vx_region& region) {
  const Layout layout = layout_of(step);
  return (device.flags & VX_DEVICE_NATIVE) != 0
             ? 0
             : most_slots(layout, region) * layout.record_words() * 4;
}

std::vector<Moments> moments_with_kernel(const vx::Call& call) {
  const Layout layout = layout_of(call);
  const int64_t most = most_slots(layout, call.region());
  int64_t slots = std::min(std::max<int64_t>(most / 128, 256), most);
  std::vector<Moments> found;
  // The table grows up to its limit. Past that, it takes the labels a share at a time.
  for (Share share; share.first_hash <= UINT32_MAX;) {
    call.progress(std::ldexp(static_cast<double>(share.first_hash), -32));
    std::vector<uint32_t> table = fill_table(call, layout, slots, share);
    if (!table.empty()) {
      read_records(call, layout, table, found);
      share.first_hash += share.hashes;
    } else if (slots < most) {
      slots = std::min(4 * slots, most);
    } else {
      share.hashes /= 2;
    }
  }
  return found;
}

}  // namespace measurement

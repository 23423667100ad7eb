#include <bit>

#include "measure.kernel.h"
#include "records.hpp"
#include "used_records.kernel.h"

namespace measurement {
namespace {

Layout layout_of(const vx::Step& step) {
  return layout_for(step.input_count() > 1 ? step.input(1).type : vx_type{VX_UINT8});
}

/// The table and the copy of its used records take at most a word for each voxel.
int64_t most_slots(const Layout& layout, const vx_region& region) {
  const int64_t words = std::max<int64_t>(vx::element_count(region) / 2, 4096);
  return static_cast<int64_t>(std::bit_floor<uint64_t>(words / layout.record_words()));
}

/// The labels whose hashes lie in a range. No two labels have one hash.
struct Share {
  int64_t first_hash = 0;
  int64_t hashes = int64_t{1} << 32;
};

std::vector<uint32_t> used_records(const vx::Call& call, const vx::Scratch<uint32_t>& records,
                                   const vx::Scratch<uint32_t>& outcome, int64_t count) {
  if (count == 0) {
    return {};
  }
  const int64_t words = layout_of(call).record_words();
  const auto used = call.scratch<uint32_t>(count * words);
  call.launch(used_records_kernel, vx::line_grid(records.size() / words),
              {{"slots", records.size() / words},
               {"record_words", words},
               {"records", records},
               {"outcome", outcome},
               {"used", used}});
  return used.download();
}

/// A record for each label, or nothing if the table has too few slots.
std::optional<std::vector<uint32_t>> fill_table(const vx::Call& call, const Layout& layout,
                                                int64_t slots, const Share& share) {
  const int64_t* extent = call.region().extent;
  const bool has_image = call.input_count() > 1;
  // Long walks make fewer threads meet at a large object's record, but there must be enough
  // threads, and none may run for long where each voxel has another label.
  const int64_t longest = (call.device().flags & VX_DEVICE_GPU) != 0 ? 64 : 16;
  const int64_t walk = std::clamp<int64_t>(vx::element_count(call.region()) >> 19, 8, longest);
  const int64_t strips = vx::divide_up(extent[VX_X], 4 * 32);
  const int64_t abreast = vx::divide_up(extent[VX_X], 4 * strips);
  const auto near_slots =
      static_cast<int64_t>(std::bit_floor<uint64_t>(2048 / layout.record_words()));
  const auto records = call.scratch<uint32_t>(slots * layout.record_words());
  const auto outcome = call.scratch<uint32_t>(OUTCOME_WORDS);
  records.fill(0);
  outcome.fill(0);
  for (int low_words = 0; low_words <= (vx::type_bytes(layout.type) == 8 ? 1 : 0); ++low_words) {
    call.launch(measure_kernel,
                vx::line_grid(strips * abreast * vx::divide_up(extent[VX_Y], walk) * extent[VX_Z]),
                {{"Label", vx::type(call.input().type)},
                 {"Pixel", vx::type(layout.type)},
                 {"HAS_IMAGE", has_image ? 1 : 0},
                 {"SUM_WORDS", layout.sum_words},
                 {"RECORD_WORDS", layout.record_words()},
                 {"NEAR_SLOTS", near_slots},
                 {"NEAR_WORDS", near_slots * layout.record_words()},
                 {"width", extent[VX_X]},
                 {"height", extent[VX_Y]},
                 {"depth", extent[VX_Z]},
                 {"walk", walk},
                 {"slots", slots},
                 {"low_words", low_words},
                 {"abreast", abreast},
                 {"first_hash", share.first_hash},
                 {"last_hash", share.first_hash + share.hashes - 1},
                 {"labels", vx::input(0)},
                 {"image", vx::input(has_image ? 1 : 0)},
                 {"records", records},
                 {"outcome", outcome}});
  }
  const std::vector<uint32_t> words = outcome.download();
  if ((words[OUTCOME_FAULTS] & LABEL_IS_BAD) != 0) {
    throw bad_labels();
  }
  if (words[OUTCOME_FAULTS] == TABLE_IS_FULL) {
    return std::nullopt;
  }
  return used_records(call, records, outcome, words[OUTCOME_LABELS]);
}

}  // namespace

int64_t table_bytes(const vx::Step& step, const vx_device_info& device, const vx_region& region) {
  const Layout layout = layout_of(step);
  return (device.flags & VX_DEVICE_NATIVE) != 0
             ? 0
             : most_slots(layout, region) * layout.record_words() * 2 * 4;
}

std::vector<Moments> moments_with_kernel(const vx::Call& call) {
  const Layout layout = layout_of(call);
  const int64_t most = most_slots(layout, call.region());
  int64_t slots = std::min(std::max<int64_t>(most / 16, 256), most);
  std::vector<Moments> found;
  // The table grows up to its limit. Past that, it takes the labels a share at a time.
  for (Share share; share.first_hash <= UINT32_MAX;) {
    call.progress(std::ldexp(static_cast<double>(share.first_hash), -32));
    if (const auto table = fill_table(call, layout, slots, share)) {
      read_records(call, layout, *table, found);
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

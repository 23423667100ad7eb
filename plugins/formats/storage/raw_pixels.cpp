#include "storage/raw_pixels.hpp"

#include "storage/byte_order.hpp"

namespace storage {
namespace {

constexpr int64_t bytes_per_piece = 1 << 20;
/// Moving this many bytes that are not wanted costs about as much as a system call.
constexpr int64_t widest_bridged_gap = 2048;

vx_region in_order(const vx_region& region, const AxisOrder& order) {
  vx_region result{};
  for (int place = 0; place < VX_AXIS_COUNT; ++place) {
    result.start[place] = region.start[order[place]];
    result.extent[place] = region.extent[order[place]];
  }
  return result;
}

}  // namespace

RawPixels::RawPixels(const vx_host* host, const File& file, int64_t start,
                     const vx_image_info& info, const AxisOrder& order, bool swapped)
    : host_(host),
      file_(&file),
      start_(start),
      all_(vx::whole(info)),
      element_bytes_(vx::type_bytes(info.type)),
      order_(order),
      swapped_(swapped) {}

void RawPixels::for_each_piece(const vx_region& region,
                               const std::function<void(const vx_region&)>& body) const {
  vx_region wide = region;
  int64_t stride = element_bytes_;
  for (const int axis : order_) {
    if ((all_.extent[axis] - region.extent[axis]) * stride > widest_bridged_gap) {
      break;
    }
    wide.start[axis] = 0;
    wide.extent[axis] = all_.extent[axis];
    stride *= all_.extent[axis];
  }
  std::array<int64_t, VX_AXIS_COUNT> size{};
  int64_t room = bytes_per_piece / element_bytes_;
  int64_t count = 1;
  for (const int axis : order_) {
    size[axis] = std::clamp<int64_t>(room, 1, wide.extent[axis]);
    room /= wide.extent[axis];
    // An axis that is cut needs no bridge, and each piece then meets the region.
    if (size[axis] < wide.extent[axis]) {
      wide.start[axis] = region.start[axis];
      wide.extent[axis] = region.extent[axis];
    }
    count *= vx::divide_up(wide.extent[axis], size[axis]);
  }
  const auto visit = [&](int64_t index, int) {
    vx_region piece{};
    for (const int axis : order_) {
      const int64_t along = vx::divide_up(wide.extent[axis], size[axis]);
      piece.start[axis] = wide.start[axis] + index % along * size[axis];
      piece.extent[axis] = size[axis];
      index /= along;
    }
    body(shared_part(piece, wide));
  };
  if (count == 1) {
    visit(0, 0);
  } else {
    vx::parallel_for(host_, count, visit);
  }
}

template <class Move>
void RawPixels::for_each_run(const vx_region& piece, const Move& move) const {
  const vx::Runs runs(in_order(all_, order_), in_order(piece, order_));
  const int64_t bytes = runs.length() * element_bytes_;
  for (int64_t run = 0; run < runs.count(); ++run) {
    move(start_ + runs.start(run) * element_bytes_, run * bytes, bytes);
  }
}

void RawPixels::load(const vx_region& piece, char* stored) const {
  for_each_run(piece, [&](int64_t position, int64_t place, int64_t bytes) {
    file_->read(position, stored + place, bytes);
  });
  if (swapped_) {
    swap_bytes(stored, vx::element_count(piece), element_bytes_);
  }
}

void RawPixels::store(const vx_region& piece, const char* stored) const {
  for_each_run(piece, [&](int64_t position, int64_t place, int64_t bytes) {
    file_->write(position, stored + place, bytes);
  });
}

void RawPixels::read(const vx_region& region, char* pixels, const Strides& strides) const {
  for_each_piece(region, [&](const vx_region& piece) {
    const vx_region wanted = shared_part(piece, region);
    const Strides stored_strides = strides_of(piece, order_);
    char* const to = pixels + distance_to(wanted, region, strides) * element_bytes_;
    if (vx::same_region(wanted, piece) && agree_on(piece, stored_strides, strides)) {
      load(piece, to);
      return;
    }
    const auto stored =
        std::make_unique_for_overwrite<char[]>(vx::element_count(piece) * element_bytes_);
    load(piece, stored.get());
    copy_box(wanted, &stored[distance_to(wanted, piece, stored_strides) * element_bytes_],
             stored_strides, to, strides, element_bytes_);
  });
}

void RawPixels::write(const vx_region& region, const void* pixels) const {
  const Strides strides = strides_of(region);
  for_each_piece(region, [&](const vx_region& piece) {
    const vx_region given = shared_part(piece, region);
    const Strides stored_strides = strides_of(piece, order_);
    const char* const from =
        static_cast<const char*>(pixels) + distance_to(given, region, strides) * element_bytes_;
    if (vx::same_region(given, piece) && agree_on(piece, stored_strides, strides)) {
      store(piece, from);
      return;
    }
    const auto stored =
        std::make_unique_for_overwrite<char[]>(vx::element_count(piece) * element_bytes_);
    if (!vx::same_region(given, piece)) {
      load(piece, stored.get());
    }
    copy_box(given, from, strides,
             &stored[distance_to(given, piece, stored_strides) * element_bytes_], stored_strides,
             element_bytes_);
    store(piece, stored.get());
  });
}

}  // namespace storage

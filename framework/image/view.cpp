#include "image/view.hpp"

#include <cstring>

#include <voxloom/sdk/parallel.hpp>

#include "device/staging.hpp"

namespace voxloom::host {
namespace {

/// Large enough to repay a thread's time, and a multiple of every pixel's size.
constexpr int64_t bytes_per_task = int64_t{1} << 20;

/// Calls `move(address, position, count)` for the runs that make up bytes `first` to `first +
/// count` of a part of a host view, as if that part were dense.
template <class Move>
void for_each_run(const View& view, const vx_region& part, int64_t first, int64_t count,
                  const Move& move) {
  const vx::Runs runs(view.region, part);
  const int64_t pixel = vx::type_bytes(view.type);
  const int64_t length = runs.length() * pixel;
  for (int64_t position = first; position < first + count;) {
    const int64_t within = position % length;
    const int64_t bytes = std::min(length - within, first + count - position);
    move(view.data() + runs.start(position / length) * pixel + within, position, bytes);
    position += bytes;
  }
}

enum class Direction { gather, scatter };

HostSide host_side(const View& view, const vx_region& part, Direction direction, Lane& lane) {
  const vx_host* host = lane.device().services().abi();
  return [=, &view](int64_t first, int64_t count, std::byte* dense) {
    vx::parallel_ranges(host, count, bytes_per_task, [&](int64_t begin, int64_t end, int) {
      for_each_run(view, part, first + begin, end - begin,
                   [&](std::byte* address, int64_t position, int64_t bytes) {
                     std::byte* other = dense + (position - first);
                     const bool gathers = direction == Direction::gather;
                     std::memcpy(gathers ? other : address, gathers ? address : other, bytes);
                   });
    });
  };
}

void copy_on_device(const View& from, const View& to, const vx_region& part, Lane& lane) {
  const int64_t pixel = vx::type_bytes(from.type);
  vx_region volume = part;
  volume.extent[VX_C] = volume.extent[VX_T] = 1;
  for (int64_t index = 0; index < part.extent[VX_C] * part.extent[VX_T]; ++index) {
    volume.start[VX_C] = part.start[VX_C] + index % part.extent[VX_C];
    volume.start[VX_T] = part.start[VX_T] + index / part.extent[VX_C];
    const auto start = [&](const View& view) {
      return view.offset + vx::Runs(view.region, volume).start(0) * pixel;
    };
    vx_copy copy = linear_copy(from.buffer->handle, start(from), to.buffer->handle, start(to),
                               vx::element_count(volume) * pixel);
    if (!from.window(volume) || !to.window(volume)) {
      copy.extent[0] = part.extent[VX_X] * pixel;
      copy.extent[1] = part.extent[VX_Y];
      copy.extent[2] = part.extent[VX_Z];
      copy.source_strides[0] = from.region.extent[VX_X] * pixel;
      copy.source_strides[1] = copy.source_strides[0] * from.region.extent[VX_Y];
      copy.target_strides[0] = to.region.extent[VX_X] * pixel;
      copy.target_strides[1] = copy.target_strides[0] * to.region.extent[VX_Y];
    }
    lane.copy(copy);
  }
}

Lane& lane_for(const View& view, Lane& lane) {
  return view.on_host() || view.usable_by(lane.device()) ? lane : view.buffer->device->lane();
}

void copy_on_host(const View& from, const View& to, const vx_region& part, Lane& lane) {
  if (const auto target = to.window(part)) {
    host_side(from, part, Direction::gather, lane)(0, target->bytes(), target->data());
    return;
  }
  const vx::Runs runs(to.region, part);
  const int64_t pixel = vx::type_bytes(from.type);
  const int64_t length = runs.length() * pixel;
  const auto copy_runs = [&](int64_t first, int64_t last, int) {
    for (int64_t run = first; run < last; ++run) {
      std::byte* target = to.data() + runs.start(run) * pixel;
      for_each_run(from, part, run * length, length,
                   [&](const std::byte* source, int64_t position, int64_t bytes) {
                     std::memcpy(target + (position - run * length), source, bytes);
                   });
    }
  };
  vx::parallel_ranges(lane.device().services().abi(), runs.count(),
                      vx::divide_up(bytes_per_task, length), copy_runs);
}

void upload(const View& from, const View& to, const vx_region& part, Lane& lane) {
  const auto window = to.window(part);
  const View dense = window ? *window : allocate_view(lane, to.type, part);
  lane.upload(*dense.buffer, dense.offset, dense.bytes(),
              host_side(from, part, Direction::gather, lane));
  if (!window) {
    copy_on_device(dense, to, part, lane);
  }
}

void download(const View& from, const View& to, const vx_region& part, Lane& lane) {
  const View dense = extract(from, part, lane);
  lane.download(*dense.buffer, dense.offset, dense.bytes(),
                host_side(to, part, Direction::scatter, lane));
}

}  // namespace

std::optional<View> View::window(const vx_region& part) const {
  const vx::Runs runs(region, part);
  if (runs.count() != 1) {
    return std::nullopt;
  }
  return View{buffer, offset + runs.start(0) * vx::type_bytes(type), type, part};
}

View allocate_view(Lane& lane, vx_type type, const vx_region& region) {
  return {lane.allocate(vx::element_count(region) * vx::type_bytes(type)), 0, type, region};
}

void copy_part(const View& from, const View& to, const vx_region& part, Lane& lane) {
  if (from.on_host() && to.on_host()) {
    copy_on_host(from, to, part, lane);
  } else if (from.on_host()) {
    upload(from, to, part, lane_for(to, lane));
  } else if (to.on_host()) {
    download(from, to, part, lane_for(from, lane));
  } else if (from.buffer->device == to.buffer->device) {
    copy_on_device(from, to, part, lane_for(from, lane));
  } else {
    const int64_t bytes = vx::element_count(part) * vx::type_bytes(from.type);
    const View between{host_buffer(bytes), 0, from.type, part};
    copy_part(from, between, part, lane);
    copy_part(between, to, part, lane);
  }
}

View extract(const View& from, const vx_region& part, Lane& lane) {
  if (const auto window = from.window(part); window && from.usable_by(lane.device())) {
    return *window;
  }
  View copy = allocate_view(lane, from.type, part);
  copy_part(from, copy, part, lane);
  return copy;
}

}  // namespace voxloom::host

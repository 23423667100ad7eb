#include "plan/tiling.hpp"

namespace voxloom::host {

void refuse(const Stage& stage, const Demand& demand, int64_t room, int64_t budget) {
  const Device& device = *stage.device;
  const std::string subject = fmt::format(
      "{} {} needs", stage.parts.front(),
      stage.tiling() == VX_TILING_NONE ? "cannot be tiled, and" : "even in its smallest tiles");
  std::string message;
  if (demand.bytes > room && fits(demand, device, demand.bytes)) {
    message =
        fmt::format("{} {} of memory, but {} may use {}; raise --memory or choose another device",
                    subject, size_text(demand.bytes), device.id(), size_text(budget));
  } else {
    message = fmt::format(
        "{} {} of memory, with {} and {} voxels at once, but {} takes at most {} and 2^31 "
        "voxels; choose another device",
        subject, size_text(demand.bytes), size_text(demand.largest_buffer), demand.largest_region,
        device.id(), size_text(static_cast<int64_t>(device.info().largest_allocation)));
  }
  throw Error(Kind::out_of_memory, point_at(stage.position, message));
}

}  // namespace voxloom::host

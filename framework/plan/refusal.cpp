#include "plan/tiling.hpp"

namespace voxloom::host {
namespace {

constexpr double most_readings = 200;
/// Less than this ends in a few minutes, however wasteful it is.
constexpr double tolerated_bytes = 0x1p35;

}  // namespace

bool is_mostly_halo(const Plan& plan, const Stage& stage, const Extent& tile) {
  const double moved = share_count(stage, tile) * demand_of(plan, stage, tile).moved;
  return moved > tolerated_bytes &&
         moved > most_readings * demand_of(plan, stage, whole_tile(stage)).moved;
}

void refuse_halos(const Stage& stage, int64_t budget) {
  const std::string message = fmt::format(
      "{} would read its input more than {} times, since in {} its tiles are nearly all margin; "
      "raise --memory or choose another device",
      stage.parts.front(), most_readings, size_text(budget));
  throw Error(Kind::out_of_memory, point_at(stage.position, message));
}

void refuse(const Stage& stage, const Demand& demand, int64_t room, int64_t budget) {
  const Device& device = *stage.device;
  const std::string subject = fmt::format(
      "{} {} needs", stage.parts.front(),
      stage.tiling() == VX_TILING_NONE ? "cannot be tiled, and" : "even in its smallest tiles");
  std::string message;
  if (demand.bytes > room && fits(demand, device, demand.bytes)) {
    const std::string taken =
        demand.bytes > budget ? "" : ", of which other values take " + size_text(budget - room);
    message =
        fmt::format("{} {} of memory, but {} may use {}{}; raise --memory or choose another device",
                    subject, size_text(demand.bytes), device.id(), size_text(budget), taken);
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

// Summing first and dividing once keeps the mean of small integers exact. No running sum is used:
// it would carry a NaN past its window, and differ from tile to tile.
#include "filters.hpp"
#include "separable.hpp"

namespace filters {
namespace {

std::string sum_and_divide(const vx::Step& step) {
  int64_t voxels = 1;
  for (const int64_t radius : box_radius(step)) {
    voxels *= 2 * radius + 1;
  }
  return vx::text("[{id: sum, op: box_sum, radius: $radius, border: $border},",
                  " {id: divide, op: expr, code: sum / ", voxels, "}]");
}

}  // namespace

vx::Operation box_sum() {
  return separable<box_radius, box_taps>(
      {.name = "box_sum",
       .summary = "The sum over a box.",
       .parameters = {vx::radius_parameter(), vx::border_parameter()},
       .flags = VX_OPERATION_INTERNAL});
}

vx::Operation mean() {
  return {.name = "mean",
          .summary = "The mean over a box.",
          .parameters = {vx::radius_parameter(), vx::border_parameter()},
          .expand = sum_and_divide};
}

}  // namespace filters

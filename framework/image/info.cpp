#include "image/info.hpp"

#include <span>

#include <fmt/format.h>

#include "diagnostics/errors.hpp"

namespace voxloom::host {
namespace {

constexpr std::array<const char*, 4> unit_names = {"", "mm", "um", "nm"};

bool all_finite(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

std::string shape_fault(const vx_image_info& info) {
  if (!vx::has_axis(info, VX_X) || (vx::has_axis(info, VX_Z) && !vx::has_axis(info, VX_Y)) ||
      info.axes >= vx::axis_bit(VX_AXIS_COUNT)) {
    return "its axes must include x, and y whenever z";
  }
  double voxels = 1;
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    if (info.shape[axis] < 1 || (!vx::has_axis(info, axis) && info.shape[axis] != 1)) {
      return fmt::format("its length along {} is {}", vx::axis_letters[axis], info.shape[axis]);
    }
    voxels *= static_cast<double>(info.shape[axis]);
  }
  return voxels > 0x1p56 ? fmt::format("it has {:.3g} voxels, more than any memory holds", voxels)
                         : "";
}

/// A voxel's centre, in millimetres.
std::array<double, 3> point_at_index(const vx_image_info& info, const std::array<double, 3>& index,
                                     double millimetres) {
  std::array<double, 3> point{};
  for (int row = 0; row < 3; ++row) {
    point[row] = info.origin[row];
    for (int axis = 0; axis < 3; ++axis) {
      point[row] += info.direction[3 * row + axis] * info.spacing[axis] * index[axis];
    }
    point[row] *= millimetres;
  }
  return point;
}

}  // namespace

std::string fault_in(const vx_image_info& info) {
  if (!vx::is_type(info.type)) {
    return "its pixel type is unknown";
  }
  if (info.unit >= unit_names.size()) {
    return "its unit is unknown";
  }
  if (!all_finite(info.spacing) || std::ranges::min(info.spacing) <= 0) {
    return fmt::format("its spacing ({}) is not positive", fmt::join(info.spacing, ", "));
  }
  if (!all_finite(info.origin) || !all_finite(info.direction)) {
    return "its origin or direction is not finite";
  }
  return shape_fault(info);
}

vx_image_info cropped(vx_image_info info, const vx_region& region) {
  std::array<double, 3> start{};
  std::copy_n(region.start, 3, start.begin());
  std::ranges::copy(point_at_index(info, start, 1), info.origin);
  std::ranges::copy(region.extent, info.shape);
  return info;
}

std::string unit_name(uint32_t unit) { return unit_names.at(unit); }

uint32_t unit_named(std::string_view name) {
  if (name == "\u00b5m" || name == "\u03bcm") {
    return VX_UNIT_UM;
  }
  const auto* found = std::ranges::find(unit_names, name);
  return found == unit_names.end() ? uint32_t{VX_UNIT_NONE} : found - unit_names.begin();
}

ImageInfo public_info(const vx_image_info& info) {
  ImageInfo result;
  result.type = static_cast<PixelType>(info.type);
  result.axes = vx::axes_text(info);
  for (const char letter : result.axes) {
    result.shape.push_back(info.shape[vx::axis_letters.find(letter)]);
  }
  std::ranges::copy(info.spacing, result.geometry.spacing.begin());
  std::ranges::copy(info.origin, result.geometry.origin.begin());
  std::ranges::copy(info.direction, result.geometry.direction.begin());
  result.geometry.unit = unit_name(info.unit);
  result.geometry.time_step = info.time_step;
  result.color = (info.flags & VX_IMAGE_COLOR) != 0;
  return result;
}

vx_image_info abi_info(const ImageInfo& info) {
  const std::string order = "tczyx";
  const size_t rank = info.shape.size();
  if (rank < 1 || rank > order.size()) {
    fail(Kind::usage, "an image has 1 to 5 axes, not {}", rank);
  }
  const std::string axes = info.axes.empty() ? order.substr(order.size() - rank) : info.axes;
  vx_image_info result = vx::blank_info(static_cast<vx_type>(info.type));
  result.axes = 0;
  for (size_t index = 0; index < std::min(rank, axes.size()); ++index) {
    if (const size_t axis = vx::axis_letters.find(axes[index]); axis != std::string::npos) {
      vx::set_axis(result, static_cast<int>(axis), info.shape[index]);
    }
  }
  if (axes.size() != rank || vx::axes_text(result) != axes) {
    fail(Kind::usage, "the axes '{}' are not {} of the letters '{}', in that order", axes, rank,
         order);
  }
  std::ranges::copy(info.geometry.spacing, result.spacing);
  std::ranges::copy(info.geometry.origin, result.origin);
  std::ranges::copy(info.geometry.direction, result.direction);
  result.time_step = info.geometry.time_step;
  result.flags = info.color && vx::has_axis(result, VX_C) ? VX_IMAGE_COLOR : 0U;
  result.unit = unit_named(info.geometry.unit);
  if (result.unit == VX_UNIT_NONE && !info.geometry.unit.empty()) {
    fail(Kind::usage, "unknown unit '{}'; the choices are mm, um, nm", info.geometry.unit);
  }
  if (const std::string fault = fault_in(result); !fault.empty()) {
    fail(Kind::usage, "this is no image: {}", fault);
  }
  return result;
}

std::string shape_text(const vx_image_info& info) {
  return fmt::format("{} {} {}", vx::type_name(info.type), vx::axes_text(info),
                     fmt::join(public_info(info).shape, "x"));
}

std::string grid_text(const vx_image_info& info) {
  const size_t rank = vx::spatial_rank(info);
  return fmt::format("{}, spacing ({:.8g}){}{}, origin ({:.8g}), direction ({:.6g})",
                     shape_text(info), fmt::join(std::span(info.spacing, rank), ", "),
                     info.unit == VX_UNIT_NONE ? "" : " ", unit_name(info.unit),
                     fmt::join(info.origin, ", "), fmt::join(info.direction, " "));
}

bool same_grid(const vx_image_info& a, const vx_image_info& b) {
  if (!std::equal(a.shape, a.shape + 3, b.shape)) {
    return false;
  }
  // Numbers without a unit are taken to be in the other image's.
  const double a_scale = vx::millimetres(a.unit != VX_UNIT_NONE ? a.unit : b.unit);
  const double b_scale = vx::millimetres(b.unit != VX_UNIT_NONE ? b.unit : a.unit);
  const int rank = std::min(vx::spatial_rank(a), vx::spatial_rank(b));
  const double voxel = *std::min_element(a.spacing, a.spacing + rank) * a_scale;
  for (int corner = 0; corner < 1 << rank; ++corner) {
    std::array<double, 3> index{};
    for (int axis = 0; axis < rank; ++axis) {
      const auto last = static_cast<double>(std::max<int64_t>(a.shape[axis] - 1, 1));
      index[axis] = (corner >> axis & 1) != 0 ? last : 0;
    }
    const auto p = point_at_index(a, index, a_scale);
    const auto q = point_at_index(b, index, b_scale);
    if (std::hypot(p[0] - q[0], p[1] - q[1], p[2] - q[2]) > 1e-3 * voxel) {
      return false;
    }
  }
  return true;
}

}  // namespace voxloom::host

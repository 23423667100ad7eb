#include "calibration.hpp"

#include "storage/geometry.hpp"

namespace zarr {
namespace {

/// coordinate = scale * index + translation.
struct Transform {
  std::array<double, VX_AXIS_COUNT> scale = {1, 1, 1, 1, 1};
  std::array<double, VX_AXIS_COUNT> translation{};

  void follow_with(const Json& steps, const std::vector<int>& axes, const vx_sink* warnings) {
    for (const Json& step : steps) {
      const auto type = step.at("type").get<std::string>();
      const Json& values = member(step, type.c_str());
      if ((type != "scale" && type != "translation") || values.is_null()) {
        if (type != "identity") {
          vx::warn(warnings, vx::text("its transformation ", step.dump(), " is not applied"));
        }
        continue;
      }
      if (values.size() != axes.size()) {
        throw vx::file_error(
            vx::text("its ", type, " has ", values.size(), " values for ", axes.size(), " axes"));
      }
      for (size_t index = 0; index < axes.size(); ++index) {
        const auto value = values.at(index).get<double>();
        if (type == "scale") {
          scale[axes[index]] *= value;
          translation[axes[index]] *= value;
        } else {
          translation[axes[index]] += value;
        }
      }
    }
  }
};

storage::LengthUnit length_unit(const std::string& name, const vx_sink* warnings) {
  const auto unit = storage::length_unit(name);
  if (!unit && !name.empty()) {
    vx::warn(warnings, vx::text("its unit '", name, "' is unknown, and is left out"));
  }
  return unit.value_or(storage::LengthUnit{});
}

}  // namespace

void calibrate(const Json& multiscale, const Json& dataset, const std::vector<int>& axes,
               vx_image_info& info, const vx_sink* warnings) {
  Transform transform;
  transform.follow_with(member(dataset, "coordinateTransformations"), axes, warnings);
  transform.follow_with(member(multiscale, "coordinateTransformations"), axes, warnings);
  const Json& dimensions = member(multiscale, "axes");
  std::array<std::string, VX_AXIS_COUNT> units;
  for (size_t index = 0; index < dimensions.size(); ++index) {
    const Json& unit = member(dimensions[index], "unit");
    units[axes[index]] = unit.is_string() ? unit.get<std::string>() : "";
  }
  for (int axis = 0; axis < vx::spatial_rank(info); ++axis) {
    const storage::LengthUnit unit = length_unit(units[axis], warnings);
    info.unit = axis == VX_X ? unit.unit : info.unit;
    const bool convertible = unit.unit != VX_UNIT_NONE && info.unit != VX_UNIT_NONE;
    const double factor = convertible ? storage::factor_between(unit, info.unit) : 1;
    info.origin[axis] = transform.translation[axis] * factor;
    if (transform.scale[axis] == 0) {
      vx::warn(warnings, vx::text("its scale along ", vx::axis_letters[axis], " is 0; 1 is used"));
      continue;
    }
    info.spacing[axis] = std::abs(transform.scale[axis]) * factor;
    info.direction[4 * axis] = std::copysign(1, transform.scale[axis]);
  }
  info.time_step = std::abs(transform.scale[VX_T]) * storage::seconds_in(units[VX_T]);
}

}  // namespace zarr

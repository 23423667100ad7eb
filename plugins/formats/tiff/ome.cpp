#include "ome.hpp"

#include "ome_xml.hpp"
#include "storage/geometry.hpp"

namespace tiff_format::ome {
namespace {

void read_axes(const xml_node& pixels, Stack& stack) {
  for (const int axis : {VX_X, VX_Y}) {
    if (number<int64_t>(pixels, along("Size", axis), 0) != stack.info.shape[axis]) {
      throw damaged(along("Size", axis) + " is not that of the first page");
    }
  }
  const std::string_view order = pixels.attribute("DimensionOrder").as_string();
  if (!order.starts_with("XY") || !std::ranges::is_permutation(order, axis_capitals)) {
    throw damaged(vx::text("DimensionOrder is '", order, "'"));
  }
  for (size_t place = 0; place < stack.order.size(); ++place) {
    const auto axis = static_cast<int>(axis_capitals.find(order[2 + place]));
    stack.order[place] = axis;
    auto planes = number<int64_t>(pixels, along("Size", axis), 1);
    if (axis == VX_C && planes % stack.samples == 0) {
      planes /= stack.samples;
    }
    if (planes != 1) {
      stack.set_planes(axis, planes);
    }
  }
}

void read_calibration(const xml_node& pixels, vx_image_info& info, const vx_sink* warnings) {
  for (int axis = 0; axis < vx::spatial_rank(info); ++axis) {
    const double size = number(pixels, along("PhysicalSize", axis), 0.0);
    const std::string name =
        pixels.attribute(along("PhysicalSize", axis, "Unit").c_str()).as_string("um");
    const std::optional<storage::LengthUnit> unit = storage::length_unit(name);
    if (size > 0 && unit) {
      info.unit = info.unit == VX_UNIT_NONE ? unit->unit : info.unit;
      info.spacing[axis] = size * storage::factor_between(*unit, info.unit);
    } else if (size > 0) {
      vx::warn(warnings, vx::text("its unit '", name, "' is unknown, so its spacing along ",
                                  vx::axis_letters[axis], " is left at 1"));
    } else if (info.unit != VX_UNIT_NONE) {
      vx::warn(warnings, vx::text("it gives no spacing along ", vx::axis_letters[axis],
                                  ", so that is left at 1"));
    }
  }
  if (vx::has_axis(info, VX_T)) {
    info.time_step = std::abs(number(pixels, "TimeIncrement", 0.0)) *
                     storage::seconds_in(pixels.attribute("TimeIncrementUnit").as_string("s"));
  }
}

/// The position of the first plane. Without a unit it is in the stage's own frame, and is not used.
void read_origin(const xml_node& pixels, vx_image_info& info) {
  for (const xml_node& plane : children(pixels, "Plane")) {
    if (number(plane, "TheZ", 0) != 0 || number(plane, "TheC", 0) != 0 ||
        number(plane, "TheT", 0) != 0) {
      continue;
    }
    for (int axis = 0; axis < vx::spatial_rank(info); ++axis) {
      const auto unit =
          storage::length_unit(plane.attribute(along("Position", axis, "Unit").c_str()).value());
      const auto position =
          storage::number_in<double>(plane.attribute(along("Position", axis).c_str()).value());
      if (position && unit && (unit->unit == VX_UNIT_NONE) == (info.unit == VX_UNIT_NONE)) {
        info.origin[axis] = *position * storage::factor_between(*unit, info.unit);
      }
    }
    return;
  }
}

const char* type_name(vx_type type) {
  return type == VX_FLOAT32 ? "float" : type == VX_FLOAT64 ? "double" : vx::type_name(type);
}

}  // namespace

bool describes(std::string_view description) {
  return storage::trimmed(description).starts_with('<') &&
         (description.find("<OME") != std::string_view::npos ||
          description.find(":OME ") != std::string_view::npos);
}

void read_pixels_element(const xml_node& pixels, Stack& stack, const vx_sink* warnings) {
  const std::string_view type = pixels.attribute("Type").as_string("bit");
  if (type != "bit" && type != type_name(stack.info.type) &&
      type != vx::type_name(stack.info.type)) {
    vx::warn(warnings,
             vx::text("its OME-XML gives the type '", type.substr(0, 20),
                      "', but it is read as its pages' ", vx::type_name(stack.info.type)));
  }
  read_axes(pixels, stack);
  read_calibration(pixels, stack.info, warnings);
  read_origin(pixels, stack.info);
}

std::string description(const Stack& stack) {
  const vx_image_info& info = stack.info;
  const auto attribute = [](const std::string& name, const auto& value) {
    return vx::text(' ', name, "=\"", value, '"');
  };
  std::string order = "XY";
  for (const int axis : stack.order) {
    order += axis_capitals[axis];
  }
  std::string text = R"(<?xml version="1.0" encoding="UTF-8"?>)"
                     R"(<OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06")"
                     R"( Creator="Voxloom"><Image ID="Image:0"><Pixels ID="Pixels:0")";
  text += attribute("DimensionOrder", order) + attribute("Type", type_name(info.type));
  text += stack.samples > 1 ? attribute("Interleaved", "true") : "";
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    text += attribute(along("Size", axis), info.shape[axis]);
  }
  // The tag holds ASCII, so the micro sign is a character reference.
  constexpr std::array units = {"pixel", "mm", "&#181;m", "nm"};
  const bool calibrated =
      info.unit != VX_UNIT_NONE || !std::ranges::equal(info.spacing, vx::blank_info().spacing);
  for (int axis = 0; calibrated && axis < std::max(vx::spatial_rank(info), 2); ++axis) {
    text += attribute(along("PhysicalSize", axis), storage::number_text(info.spacing[axis]));
    text += attribute(along("PhysicalSize", axis, "Unit"), units.at(info.unit));
  }
  if (info.time_step > 0) {
    text += attribute("TimeIncrement", storage::number_text(info.time_step));
  }
  text += '>';
  for (int64_t channel = 0; channel < stack.planes_along(VX_C); ++channel) {
    text += "<Channel" + attribute("ID", vx::text("Channel:0:", channel)) +
            attribute("SamplesPerPixel", stack.samples) + "/>";
  }
  text += "<TiffData" + attribute("IFD", 0) + attribute("PlaneCount", stack.plane_count()) + "/>";
  if (!std::ranges::equal(info.origin, vx::blank_info().origin)) {
    text += R"(<Plane TheZ="0" TheT="0" TheC="0")";
    for (int axis = 0; axis < vx::spatial_rank(info); ++axis) {
      text += attribute(along("Position", axis), storage::number_text(info.origin[axis]));
      text += attribute(along("Position", axis, "Unit"), units.at(info.unit));
    }
    text += "/>";
  }
  return text + "</Pixels></Image></OME>";
}

}  // namespace tiff_format::ome

#include "ome.hpp"

#include <set>

#include <pugixml.hpp>

#include "storage/geometry.hpp"
#include "storage/numbers.hpp"

namespace tiff_format::ome {
namespace {

using pugi::xml_node;

constexpr std::string_view axis_capitals = "XYZCT";

std::string along(const char* prefix, int axis, const char* suffix = "") {
  return prefix + std::string(1, axis_capitals[axis]) + suffix;
}

vx::Error damaged(const std::string& cause) {
  return vx::file_error("its OME description is damaged: " + cause);
}

/// The children with that name, under any namespace prefix.
std::vector<xml_node> children(const xml_node& parent, std::string_view name) {
  std::vector<xml_node> found;
  for (const xml_node& child : parent.children()) {
    const std::string_view full = child.name();
    if (full.substr(full.find(':') + 1) == name) {
      found.push_back(child);
    }
  }
  return found;
}

template <class T>
T number(const xml_node& node, const std::string& name, T absent) {
  const pugi::xml_attribute attribute = node.attribute(name.c_str());
  const std::optional<T> value =
      attribute.empty() ? absent : storage::number_in<T>(storage::trimmed(attribute.value()));
  if (!value) {
    throw damaged(name + " is '" + attribute.value() + "'");
  }
  return *value;
}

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

/// Files are told apart by their identifiers, which outlast a change of name.
void require_one_file(const xml_node& root, const std::vector<xml_node>& runs) {
  std::set<std::string> files;
  for (const xml_node& run : runs) {
    for (const xml_node& identifier : children(run, "UUID")) {
      files.insert(identifier.child_value());
    }
  }
  if (!files.empty() && !root.attribute("UUID").empty()) {
    files.insert(root.attribute("UUID").value());
  }
  if (files.size() > 1) {
    throw vx::file_error(vx::text("it is one of ", files.size(), " files of an OME-TIFF set, and ",
                                  "only single files can be read; export the image as one file"));
  }
}

Pages planes_of(const std::vector<xml_node>& runs, const Pages& pages, const Stack& stack) {
  stack.require_pages(std::ssize(pages));
  if (runs.empty()) {
    return {pages.begin(), pages.begin() + stack.plane_count()};
  }
  Pages planes(stack.plane_count());
  for (const xml_node& run : runs) {
    const auto first = [&](int axis) {
      const auto index = number<int64_t>(run, along("First", axis), 0);
      if (index < 0 || index >= stack.planes_along(axis)) {
        throw damaged(vx::text(along("First", axis), " is ", index));
      }
      return index;
    };
    const int64_t plane = stack.plane_index(first(VX_Z), first(VX_C), first(VX_T));
    const auto page = number<int64_t>(run, "IFD", 0);
    const int64_t unstated = run.attribute("IFD").empty() ? std::ssize(pages) : 1;
    const int64_t count = std::min(number(run, "PlaneCount", unstated), std::ssize(planes) - plane);
    if (page < 0 || count < 0 || page > std::ssize(pages) - count) {
      throw damaged("it names pages that the file does not have");
    }
    std::copy_n(pages.begin() + page, count, planes.begin() + plane);
  }
  if (const auto missing = std::ranges::count(planes, 0); missing > 0) {
    throw damaged(vx::text(missing, " of its ", planes.size(), " planes have no page"));
  }
  return planes;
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

Pages read(std::string_view description, const Pages& pages, Stack& stack,
           const vx_sink* warnings) {
  pugi::xml_document document;
  if (const auto result = document.load_buffer(description.data(), description.size()); !result) {
    throw damaged(result.description());
  }
  const xml_node root = document.document_element();
  const std::vector<xml_node> images = children(root, "Image");
  if (images.empty() || children(images[0], "Pixels").empty()) {
    vx::warn(warnings,
             "its OME description is kept in another file, which is not read, so it has "
             "no calibration and its pages are slices along z");
    if (pages.size() > 1) {
      stack.set_planes(VX_Z, std::ssize(pages));
    }
    return pages;
  }
  const xml_node pixels = children(images[0], "Pixels")[0];
  const std::vector<xml_node> runs = children(pixels, "TiffData");
  require_one_file(root, runs);
  if (images.size() > 1) {
    vx::warn(warnings, vx::text("it holds ", images.size(), " images, and the first is read"));
  }
  read_axes(pixels, stack);
  read_calibration(pixels, stack.info, warnings);
  return planes_of(runs, pages, stack);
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
  return text + "<TiffData" + attribute("IFD", 0) + attribute("PlaneCount", stack.plane_count()) +
         "/></Pixels></Image></OME>";
}

}  // namespace tiff_format::ome

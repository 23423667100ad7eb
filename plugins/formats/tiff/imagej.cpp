#include "imagej.hpp"

#include "storage/fields.hpp"
#include "storage/geometry.hpp"

namespace tiff_format::imagej {
namespace {

using storage::Fields;

constexpr auto axis_keys = std::to_array<std::pair<int, const char*>>(
    {{VX_C, "channels"}, {VX_Z, "slices"}, {VX_T, "frames"}});

/// libtiff gives resolutions as floats. Of the spacings that round to one, this is the shortest in
/// decimals, so that 0.3 comes back as 0.3.
double spacing_of(float resolution) {
  if (!std::isnormal(resolution) || resolution < 0) {
    return 1;
  }
  const double exact = 1.0 / resolution;
  for (int digits = 0; digits < 7; ++digits) {
    std::array<char, 32> text{};
    std::to_chars(text.data(), &text.back(), exact, std::chars_format::scientific, digits);
    const double rounded = storage::number_in<double>(text.data()).value_or(exact);
    if (static_cast<float>(1 / rounded) == resolution) {
      return rounded;
    }
  }
  return exact;
}

/// Fastest first, with or without x and y.
std::array<int, 3> order_of(const Fields& fields) {
  std::string letters = fields.has("order") ? fields.text("order") : "czt";
  std::ranges::transform(letters, letters.begin(), [](unsigned char letter) {
    return static_cast<char>(std::tolower(letter));
  });
  letters.erase(0, letters.starts_with("xy") ? 2 : 0);
  if (!std::ranges::is_permutation(letters, std::string_view("czt"))) {
    throw vx::file_error("its ImageJ description has an order that is not one of c, z and t");
  }
  std::array<int, 3> order{};
  std::ranges::transform(letters, order.begin(), [](char letter) {
    return static_cast<int>(vx::axis_letters.find(letter));
  });
  return order;
}

void read_axes(const Fields& fields, int64_t pages, Stack& stack, const vx_sink* warnings) {
  const auto images = fields.number<int64_t>("images", pages);
  Stack named = stack;
  named.order = order_of(fields);
  for (const auto& [axis, key] : axis_keys) {
    if (fields.has(key)) {
      named.set_planes(axis, fields.number<int64_t>(key, 1));
    }
  }
  if (named.plane_count() == 1 && images > 1) {
    named.set_planes(VX_Z, images);
  }
  // A stack over 4 GB has a directory for its first plane alone.
  if (named.plane_count() == pages || (pages == 1 && named.plane_count() == images)) {
    stack = named;
    return;
  }
  named.require_pages(pages);
  vx::warn(warnings, vx::text("its ImageJ description covers ", named.plane_count(), " of its ",
                              pages, " pages, so all are read as slices along z"));
  stack.set_planes(VX_Z, pages);
}

void read_calibration(const Fields& fields, const Resolution& resolution, vx_image_info& info,
                      const vx_sink* warnings) {
  const std::string name = fields.text("unit");
  // ImageJ passes a picture's print resolution on as inches.
  if (name.empty() || name == "inch" || name == "inches") {
    return;
  }
  const std::optional<storage::LengthUnit> unit = storage::length_unit(name);
  if (!unit) {
    vx::warn(warnings, "its unit '" + name + "' is unknown, so its spacing has none");
  }
  info.unit = unit.value_or(storage::LengthUnit{}).unit;
  const std::array<double, 3> spacing = {spacing_of(resolution[0]), spacing_of(resolution[1]),
                                         std::abs(fields.number("spacing", 1.0))};
  for (int axis = 0; axis < vx::spatial_rank(info); ++axis) {
    const std::string letter(1, vx::axis_letters[axis]);
    const auto own_unit = storage::length_unit(fields.text(letter + "unit"));
    const double factor = unit ? storage::factor_between(own_unit.value_or(*unit), info.unit) : 1.0;
    info.spacing[axis] = (spacing[axis] > 0 ? spacing[axis] : 1) * factor;
    // ImageJ gives the index at which coordinates are zero.
    info.origin[axis] = 0.0 - fields.number(letter + "origin", 0.0) * info.spacing[axis];
  }
}

}  // namespace

bool describes(std::string_view description) {
  return description.starts_with("ImageJ=") || description.starts_with("SCIFIO=");
}

void read(std::string_view description, const Resolution& resolution, int64_t pages, Stack& stack,
          const vx_sink* warnings) {
  const Fields fields(description);
  read_axes(fields, pages, stack, warnings);
  read_calibration(fields, resolution, stack.info, warnings);
  if (vx::has_axis(stack.info, VX_T)) {
    stack.info.time_step = std::abs(fields.number("finterval", 0.0)) *
                           (fields.has("tunit") ? storage::seconds_in(fields.text("tunit")) : 1);
  }
  if (fields.has("cf")) {
    vx::warn(warnings, "its values are read as stored, without ImageJ's calibration function");
  }
}

std::string description(const Stack& stack) {
  const vx_image_info& info = stack.info;
  std::string text = "ImageJ=1.11a\n";
  const auto add = [&](const std::string& key, double value) {
    text += key + "=" + storage::number_text(value) + "\n";
  };
  add("images", static_cast<double>(stack.plane_count()));
  for (const auto& [axis, key] : axis_keys) {
    if (vx::has_axis(info, axis) && (axis != VX_C || stack.samples == 1)) {
      add(key, static_cast<double>(stack.planes_along(axis)));
    }
  }
  if (stack.planes_along(VX_C) * stack.planes_along(VX_T) > 1) {
    text +=
        stack.planes_along(VX_C) > 1 ? "hyperstack=true\nmode=grayscale\n" : "hyperstack=true\n";
  }
  constexpr std::array units = {"pixel", "mm", "micron", "nm"};
  text += vx::text("unit=", units.at(info.unit), "\n");
  if (vx::has_axis(info, VX_Z)) {
    add("spacing", info.spacing[VX_Z]);
  }
  if (info.time_step > 0) {
    add("finterval", info.time_step);
  }
  for (int axis = 0; axis < vx::spatial_rank(info); ++axis) {
    if (info.origin[axis] != 0) {
      add(vx::text(vx::axis_letters[axis], "origin"), -info.origin[axis] / info.spacing[axis]);
    }
  }
  return text;
}

}  // namespace tiff_format::imagej

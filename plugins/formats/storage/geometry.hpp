// Between the geometry in files and an image's.
#pragma once

#include <optional>

#include <voxloom/sdk/format.hpp>

namespace storage {

/// A length in a file is `factor` times as many of `unit`.
struct LengthUnit {
  uint32_t unit = VX_UNIT_NONE;
  double factor = 1;
};

inline std::optional<LengthUnit> length_unit(std::string_view name) {
  constexpr auto units = std::to_array<std::pair<std::string_view, LengthUnit>>({
      {"m", {VX_UNIT_MM, 1000}},
      {"meter", {VX_UNIT_MM, 1000}},
      {"kilometer", {VX_UNIT_MM, 1e6}},
      {"decimeter", {VX_UNIT_MM, 100}},
      {"foot", {VX_UNIT_MM, 304.8}},
      {"inch", {VX_UNIT_MM, 25.4}},
      {"cm", {VX_UNIT_MM, 10}},
      {"centimeter", {VX_UNIT_MM, 10}},
      {"mm", {VX_UNIT_MM}},
      {"millimeter", {VX_UNIT_MM}},
      {"um", {VX_UNIT_UM}},
      {"\u00b5m", {VX_UNIT_UM}},
      {"\u03bcm", {VX_UNIT_UM}},
      {"\xb5m", {VX_UNIT_UM}},
      {"\\u00B5m", {VX_UNIT_UM}},
      {"micron", {VX_UNIT_UM}},
      {"microns", {VX_UNIT_UM}},
      {"micrometer", {VX_UNIT_UM}},
      {"nm", {VX_UNIT_NM}},
      {"nanometer", {VX_UNIT_NM}},
      {"\u00c5", {VX_UNIT_NM, 0.1}},
      {"\\u00C5", {VX_UNIT_NM, 0.1}},
      {"angstrom", {VX_UNIT_NM, 0.1}},
      {"pm", {VX_UNIT_NM, 1e-3}},
      {"picometer", {VX_UNIT_NM, 1e-3}},
      {"pixel", {}},
      {"pixels", {}},
  });
  const auto* found = std::ranges::find(units, name, [](const auto& entry) { return entry.first; });
  return found == units.end() ? std::nullopt : std::optional(found->second);
}

/// What takes lengths in `from` to the image's unit `to`.
inline double factor_between(const LengthUnit& from, uint32_t to) {
  return from.unit == to ? from.factor
                         : from.factor * vx::millimetres(from.unit) / vx::millimetres(to);
}

/// Seconds in a unit of time, or 0 for an unknown one.
inline double seconds_in(std::string_view name) {
  constexpr auto units = std::to_array<std::pair<std::string_view, double>>({
      {"s", 1},
      {"sec", 1},
      {"second", 1},
      {"seconds", 1},
      {"ms", 1e-3},
      {"msec", 1e-3},
      {"millisecond", 1e-3},
      {"us", 1e-6},
      {"\u00b5s", 1e-6},
      {"microsecond", 1e-6},
      {"ns", 1e-9},
      {"nanosecond", 1e-9},
      {"picosecond", 1e-12},
      {"min", 60},
      {"minute", 60},
      {"h", 3600},
      {"hr", 3600},
      {"hour", 3600},
      {"d", 86400},
      {"day", 86400},
  });
  const auto* found = std::ranges::find(units, name, [](const auto& entry) { return entry.first; });
  return found == units.end() ? 0 : found->second;
}

inline bool is_picture(const vx_image_info& info) {
  return (info.flags & VX_IMAGE_COLOR) != 0 && (info.shape[VX_C] == 3 || info.shape[VX_C] == 4);
}

inline void warn_of_lost_direction(std::string_view format, const vx_image_info& info,
                                   const vx_sink* warnings) {
  const auto close = [](double a, double b) { return std::abs(a - b) < 1e-6; };
  if (!std::ranges::equal(info.direction, vx::blank_info().direction, close)) {
    vx::warn(warnings, vx::text(format, " cannot hold the image's direction, so it is lost; ",
                                ".nrrd, .mha and .nii keep it"));
  }
}

}  // namespace storage

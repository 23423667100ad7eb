// The value that a step gives to a parameter.
#pragma once

#include <array>

#include <voxloom/abi/image.h>
#include <voxloom/abi/parameter.h>

#include "yaml/node.hpp"

namespace voxloom::host {

/// As written, and checked as far as it can be without an image.
struct Argument {
  struct Length {
    double value = 0;
    /// VX_UNIT_NONE for voxels.
    uint32_t unit = VX_UNIT_NONE;
    Position position{};
  };

  /// Null for an optional parameter that was left out.
  Node node{};
  vx_scalar number{};
  uint32_t choice = 0;
  std::vector<double> numbers{};
  std::array<std::optional<Length>, 3> per_axis{};
};

Argument parse_argument(const vx_parameter& parameter, const Node& node);

/// For a step whose first image is `grid`. The result points into `argument`.
vx_argument bind_argument(const vx_parameter& parameter, const Argument& argument,
                          const vx_image_info& grid);

vx_type parse_type(const Node& node);
const char* parameter_kind_name(uint32_t kind);

}  // namespace voxloom::host

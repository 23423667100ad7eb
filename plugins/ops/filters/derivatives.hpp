// Writing the steps and expressions of filters that take derivatives.
#pragma once

#include <iomanip>

#include <voxloom/sdk/operation.hpp>

namespace filters {

using Offset = std::array<int, 3>;

/// With numbers that read back exactly.
template <class... Parts>
std::string code_text(const Parts&... parts) {
  return vx::text(std::setprecision(17), parts...);
}

template <class T>
std::string per_axis_text(const std::array<T, 3>& values) {
  return code_text('[', values[VX_X], ", ", values[VX_Y], ", ", values[VX_Z], ']');
}

inline Offset moved(Offset offset, int axis, int steps) {
  offset[axis] += steps;
  return offset;
}

inline std::string neighbour(const std::string& image, const Offset& offset) {
  return image + per_axis_text(offset);
}

inline std::string expression_step(const std::string& id, const std::string& code) {
  return vx::text("- {id: ", id, ", op: expr, border: $border, code: \"", code, "\"}\n");
}

/// Those along which the step's `sigma` is not 0.
inline std::vector<int> blurred_axes(const vx::Step& step) {
  std::vector<int> axes;
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    if (step.per_axis("sigma")[axis] > 0) {
      axes.push_back(axis);
    }
  }
  if (axes.empty()) {
    throw vx::invalid("`sigma` must be above 0 along at least one of the image's axes", "sigma");
  }
  return axes;
}

/// A Gaussian derivative of `image`: per unit length if the step's `sigma` is physical.
inline std::string derivative_steps(const vx::Step& step, const std::string& id,
                                    const Offset& order) {
  double length = 1;
  for (int axis = VX_X; axis <= VX_Z && step.argument("sigma").physical_axes != 0; ++axis) {
    length *= std::pow(step.input().spacing[axis], order[axis]);
  }
  const std::string raw = length == 1 ? id : id + "_per_voxel";
  return vx::text("- {id: ", raw,
                  ", op: gaussian, in: image, sigma: $sigma, order: ", per_axis_text(order),
                  ", border: $border}\n",
                  length == 1 ? "" : expression_step(id, code_text(raw, " * ", 1 / length)));
}

}  // namespace filters

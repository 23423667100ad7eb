// Declaring an operation in C++. abi/operation.h has the contract of each field.
#pragma once

#include <optional>

#include <voxloom/sdk/call.hpp>
#include <voxloom/sdk/state.hpp>

namespace vx {

struct Port {
  const char* name = nullptr;
  const char* help = "";
  uint32_t kind = VX_VALUE_IMAGE;
  uint32_t flags = 0;
};

struct Parameter {
  const char* name = nullptr;
  uint32_t kind = VX_PARAMETER_NUMBER;
  const char* help = "";
  const char* default_value = nullptr;
  std::vector<const char*> choices{};
  std::optional<double> minimum{};
  std::optional<double> maximum{};
  const char* unit = nullptr;
  uint32_t flags = 0;
};

/// Its choice is a VX_BORDER_*.
inline Parameter border_parameter() {
  return {.name = "border",
          .kind = VX_PARAMETER_CHOICE,
          .help = "What lies outside the image, as in SciPy; constant is zero.",
          .default_value = "nearest",
          .choices = {"nearest", "reflect", "mirror", "wrap", "constant"}};
}

inline Parameter radius_parameter() {
  return {.name = "radius",
          .kind = VX_PARAMETER_LENGTH,
          .help = "The window spans 2 * radius + 1 voxels.",
          .minimum = 0,
          .maximum = 16384,
          .flags = VX_PARAMETER_WHOLE};
}

/// The part of an input that a region of the output needs.
struct Needed {
  vx_region region;
  uint32_t periodic = 0;
};

/// For a filter whose window reaches `radius` voxels to either side.
inline Needed with_halo(vx_region region, const std::array<int64_t, 3>& radius, uint32_t border) {
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    region.start[axis] -= radius[axis];
    region.extent[axis] += 2 * radius[axis];
  }
  const uint32_t spatial = axis_bit(VX_X) | axis_bit(VX_Y) | axis_bit(VX_Z);
  return {region, border == VX_BORDER_WRAP ? spatial : 0};
}

using Outputs = std::span<vx_image_info* const>;
using States = std::span<const vx_bytes>;

inline constexpr uint32_t on_every_device = VX_OPERATION_NATIVE | VX_OPERATION_KERNELS;

/// For Operation::cost, where the parameters do not matter.
template <int nanoseconds>
double fixed_cost(const Step&) {
  return nanoseconds;
}

/// Its functions report failure by throwing.
struct Operation {
  const char* name = nullptr;
  const char* summary = "";
  const char* help = "";
  std::vector<Port> inputs = {{"image"}};
  std::vector<Port> outputs = {{"result"}};
  std::vector<Parameter> parameters{};
  uint32_t flags = 0;
  void (*infer)(const Step&, Outputs) = nullptr;

  const char* expression = nullptr;
  const char* expansion = nullptr;
  std::string (*expand)(const Step&) = nullptr;

  uint32_t tiling = VX_TILING_NONE;
  Needed (*input_region)(const Step&, uint32_t input, const vx_region&) = nullptr;
  uint32_t (*line_axes)(const Step&) = nullptr;
  int64_t (*scratch_bytes)(const Step&, const vx_device_info&, const vx_region&) = nullptr;
  double (*cost)(const Step&) = nullptr;
  void (*partial)(const Call&, const StateWriter&) = nullptr;
  void (*merge)(const Step&, States, bool complete, const StateWriter&) = nullptr;
  void (*run)(const Call&) = nullptr;

  /// For `data_of`.
  const void* data = nullptr;
};

/// What the step's Operation::data points to.
template <class T>
const T& data_of(const Step& step) {
  return *static_cast<const T*>(static_cast<const Operation*>(step.abi()->operation->data)->data);
}

}  // namespace vx

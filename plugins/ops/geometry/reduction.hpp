// Summing up runs of voxels along an axis, with reduce.kernel.
#pragma once

#include <numeric>

#include <voxloom/sdk/operation.hpp>

namespace geometry {

/// As in the kernel.
enum class Mode { max, min, mean, sum, deviation, argmax };

inline bool is_arithmetic(Mode mode) { return mode >= Mode::mean && mode <= Mode::deviation; }

/// Turns each `window` neighbours along an axis of `region` into one.
struct Reduction {
  Mode mode;
  vx_type input_type;
  vx_region region;
  int axis;
  int64_t window;

  [[nodiscard]] vx_type type() const {
    return is_arithmetic(mode) ? vx::real_type(input_type) : input_type;
  }
  [[nodiscard]] int64_t count() const { return vx::element_count(region) / window; }
  [[nodiscard]] int64_t stride() const {
    return std::reduce(region.extent, region.extent + axis, int64_t{1}, std::multiplies());
  }

  /// lavapipe limits loops. On the CPU, the cache holds only a few rows that lie far apart.
  [[nodiscard]] int64_t per_launch(const vx_device_info& device) const {
    return (device.flags & VX_DEVICE_NATIVE) != 0 && stride() >= 256 && count() >= 4096 ? 8 : 4096;
  }
  [[nodiscard]] int64_t carried_count(const vx_device_info& device) const {
    return window > per_launch(device) ? count() : 1;
  }
  [[nodiscard]] int64_t carried_bytes(const vx_device_info& device) const {
    const int64_t values = mode == Mode::deviation ? 3 : (is_arithmetic(mode) ? 2 : 1);
    return values * carried_count(device) * vx::type_bytes(type());
  }
  [[nodiscard]] int64_t carried_places(const vx_device_info& device) const {
    return mode == Mode::argmax ? carried_count(device) : 1;
  }

  [[nodiscard]] int64_t scratch_bytes(const vx_device_info& device) const {
    // Host code gets its input in the working type through a buffer.
    const bool converts = (device.flags & VX_DEVICE_NATIVE) != 0 && type() != input_type;
    return carried_bytes(device) + 4 * carried_places(device) +
           (converts ? vx::element_count(region) * vx::type_bytes(type()) : 0);
  }

  void launch(const vx::Call& call, const vx::Bound& source, const vx::Bound& target) const;
};

}  // namespace geometry

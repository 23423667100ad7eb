// A chain of kernels that each filter along some axes, from a call's input to its output.
#pragma once

#include <memory>
#include <numeric>

#include <voxloom/sdk/call.hpp>

namespace vx {

/// Each pass binds the images `source` and `target`, and trims its axes from the input's region to
/// the output's. Between passes, values lie in scratch memory.
class Passes {
 public:
  Passes(const Call& call, vx_type between)
      : call_(call), between_(between), region_(call.input_region()) {}

  [[nodiscard]] int64_t length_in(int axis) const { return region_.extent[axis]; }
  [[nodiscard]] int64_t length_out(int axis) const { return call_.region().extent[axis]; }
  /// The index in the next pass's source of its first result.
  [[nodiscard]] int64_t shift(int axis) const {
    return call_.region().start[axis] - region_.start[axis];
  }
  /// Elements between neighbours along the axis, in the next pass's source.
  [[nodiscard]] int64_t stride(int axis) const { return product(VX_X, axis); }
  /// The product of the source's lengths along the slower axes.
  [[nodiscard]] int64_t layers(int axis) const { return product(axis + 1, VX_Z + 1); }

  /// `stride`, `length_in`, `length_out` and `shift`, for a kernel that works along any one axis.
  [[nodiscard]] Bindings line_bindings(int axis) const {
    return {{"stride", stride(axis)},
            {"length_in", length_in(axis)},
            {"length_out", length_out(axis)},
            {"shift", shift(axis)}};
  }

  void launch(const vx_kernel& kernel, const Grid& grid, Bindings bindings,
              std::initializer_list<int> axes, bool last) {
    for (const int axis : axes) {
      region_.start[axis] = call_.region().start[axis];
      region_.extent[axis] = length_out(axis);
    }
    std::unique_ptr<Scratch<std::byte>> target;
    if (!last) {
      target = std::make_unique<Scratch<std::byte>>(
          call_.scratch<std::byte>(element_count(region_) * type_bytes(between_)));
    }
    bindings.emplace_back("source", source_ ? Bound(*source_) : input());
    bindings.emplace_back("target", target ? Bound(*target) : output());
    call_.launch(kernel, grid, bindings);
    source_ = std::move(target);
  }

 private:
  [[nodiscard]] int64_t product(int first_axis, int end_axis) const {
    return std::reduce(region_.extent + first_axis, region_.extent + end_axis, int64_t{1},
                       std::multiplies());
  }

  const Call& call_;
  vx_type between_;
  vx_region region_;
  std::unique_ptr<Scratch<std::byte>> source_;
};

inline Bindings operator+(Bindings first, const Bindings& second) {
  std::ranges::copy(second, std::back_inserter(first));
  return first;
}

/// So many groups, in a row.
inline Grid group_grid(int64_t groups, int64_t group_size) {
  return line_grid(groups * group_size, group_size);
}

}  // namespace vx

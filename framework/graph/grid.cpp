#include "graph/grid.hpp"

#include "image/info.hpp"

namespace voxloom::host {
namespace {

[[noreturn]] void fail_to_combine(const NamedSymbol& a, const NamedSymbol& b,
                                  std::string_view reason) {
  fail_at(b.position, "'{0}' and '{1}' {2}:\n  {0}: {3}\n  {1}: {4}", a.name, b.name, reason,
          grid_text(a.symbol.info), grid_text(b.symbol.info));
}

}  // namespace

vx_image_info combined_grid(const std::vector<NamedSymbol>& inputs) {
  if (inputs.empty()) {
    return vx::blank_info();
  }
  const auto is_image = [](const NamedSymbol& input) {
    return input.symbol.kind == VX_VALUE_IMAGE;
  };
  const auto found = std::ranges::find_if(inputs, is_image);
  const NamedSymbol& first = found != inputs.end() ? *found : inputs.front();
  vx_image_info grid = first.symbol.info;
  std::array<const NamedSymbol*, VX_AXIS_COUNT> gave_length{};
  for (const NamedSymbol& input : inputs) {
    const vx_image_info& info = input.symbol.info;
    if (is_image(input) && !same_grid(first.symbol.info, info)) {
      fail_to_combine(first, input, "lie on different grids; resample one, or use set_geometry");
    }
    for (const int axis : {VX_C, VX_T}) {
      if (!vx::has_axis(info, axis)) {
        continue;
      }
      if (gave_length[axis] != nullptr && info.shape[axis] != grid.shape[axis]) {
        fail_to_combine(*gave_length[axis], input,
                        axis == VX_C ? "differ in their channels" : "differ in their time points");
      }
      if (gave_length[axis] == nullptr && axis == VX_C) {
        grid.flags |= info.flags & VX_IMAGE_COLOR;
      } else if (gave_length[axis] == nullptr) {
        grid.time_step = info.time_step;
      }
      gave_length[axis] = &input;
      vx::set_axis(grid, axis, info.shape[axis]);
    }
  }
  return grid;
}

vx_image_info checked_grid(const Operation& operation, const std::vector<NamedSymbol>& inputs) {
  std::vector<NamedSymbol> sharing;
  for (size_t index = 0; index < inputs.size(); ++index) {
    const vx_port& port = operation.inputs[index];
    const NamedSymbol& input = inputs[index];
    if (input.symbol.kind != port.kind) {
      fail_at(input.position, "{} needs {} {} as its {}, but '{}' is {} {}", operation.name,
              port.kind == VX_VALUE_IMAGE ? "an" : "a", value_kind_name(port.kind), port.name,
              input.name, input.symbol.kind == VX_VALUE_IMAGE ? "an" : "a",
              value_kind_name(input.symbol.kind));
    }
    if ((port.flags & VX_PORT_OWN_GRID) == 0 || index == 0) {
      sharing.push_back(input);
    }
  }
  return combined_grid(sharing);
}

}  // namespace voxloom::host

// The grid on which a step's inputs combine.
#pragma once

#include "expr/compiler.hpp"
#include "plugin/descriptors.hpp"

namespace voxloom::host {

struct NamedSymbol {
  std::string name;
  Position position;
  Symbol symbol;
};

/// The first image, with the c and t axes of all. Throws if an image's grid differs from it, or
/// the lengths of c or t do.
vx_image_info combined_grid(const std::vector<NamedSymbol>& inputs);
/// The same for the inputs whose ports share a grid. Also throws if a port needs another kind.
vx_image_info checked_grid(const Operation& operation, const std::vector<NamedSymbol>& inputs);

}  // namespace voxloom::host

// From an expression's syntax to its instructions.
#pragma once

#include <voxloom/abi/operation.h>

#include "expr/program.hpp"
#include "expr/syntax.hpp"

namespace voxloom::host {

/// What a name stands for. Two symbols may show one value with different geometry.
struct Symbol {
  ValueId value = 0;
  uint32_t kind = VX_VALUE_IMAGE;
  vx_image_info info{};
};

using Symbols = std::map<std::string, Symbol>;

struct Environment {
  const Symbols& symbols;
  const Functions& functions;
  /// Gives the value of "$name", or throws.
  std::function<vx_scalar(const std::string& name, const Position&)> parameter;
  /// The longest spatial axis that a voxel index may run along.
  int64_t longest_axis = 0;
  uint32_t border = VX_BORDER_NEAREST;
  bool fast_math = false;
  /// Whether the symbols are the columns of a table, which has neither indices nor neighbours.
  bool over_columns = false;
};

struct Mention {
  std::string name;
  Position position;
};

struct CompiledCode {
  Program program;
  /// The symbols that the code names, in order, also those that folding has removed.
  std::vector<Mention> mentions;
  /// The parts of the code that were compiled, with its functions written out.
  int64_t parts = 0;
};

CompiledCode compile_code(const Syntax& code, const Environment& environment);

}  // namespace voxloom::host

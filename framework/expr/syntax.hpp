// The expression language's syntax.
#pragma once

#include <map>

#include "diagnostics/wording.hpp"
#include "yaml/node.hpp"

namespace voxloom::host {

struct Syntax {
  enum class Form {
    number,
    name,
    parameter,  ///< $text
    operation,  ///< the operator `text`, on one or two children
    call,       ///< text(children)
    offset,     ///< the first child, at the offsets that the others give
    local       ///< text = the first child; the second child
  };

  Form form;
  Position position;
  std::string text{};
  std::vector<Syntax> children{};
  vx_scalar number{};
  /// The levels of the tree below this node.
  int height = 0;
};

struct Function {
  Names parameters;
  Syntax body;
};

using Functions = std::map<std::string, Function>;

/// Errors, and the positions in the result, point into the scalar where it stands in its file.
Syntax parse_code(const Node& code);
/// Reads a mapping like {"sq(v)": "v * v"}.
Functions parse_functions(const Node& mapping);

}  // namespace voxloom::host

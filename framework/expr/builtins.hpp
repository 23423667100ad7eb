// The operators and functions that every expression has.
#pragma once

#include "diagnostics/wording.hpp"
#include "expr/terms.hpp"

namespace voxloom::host {

struct Builtin {
  size_t fewest_arguments;
  size_t most_arguments;
  std::function<Term(Terms&, std::span<const Term>)> apply;
};

/// By a function's name or an operator's symbol; null if there is none.
const Builtin* find_builtin(const std::string& name);
Names builtin_function_names();

/// pi, inf, nan, true and false.
std::optional<Literal> named_constant(std::string_view name);

}  // namespace voxloom::host

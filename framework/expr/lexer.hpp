// Splits an expression into tokens.
#pragma once

#include "yaml/node.hpp"

namespace voxloom::host {

struct Token {
  enum class Form { number, name, parameter, symbol, end };

  Form form;
  std::string text;
  Position position;
  bool starts_line = false;
};

/// The last token is the end.
std::vector<Token> tokens_of(const Node& code);

}  // namespace voxloom::host

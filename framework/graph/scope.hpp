// The names that the steps of a pipeline, or of one expansion, can use, and code that uses them.
#pragma once

#include "graph/grid.hpp"
#include "pipeline/steps.hpp"

namespace voxloom::host {

class Scope {
 public:
  Scope(Node parameters, Functions functions);
  /// That of an operation's own expression or expansion: its inputs, and its arguments as "$name"s.
  Scope(const Step& step, const std::vector<NamedSymbol>& inputs);

  void define(const std::string& name, const Symbol& symbol);
  [[nodiscard]] const Symbols& symbols() const { return symbols_; }
  [[nodiscard]] const Node& parameters() const { return definitions_->parameters; }

  [[nodiscard]] CompiledCode compile(const Syntax& code, const Step& step) const;
  /// Compiles a step's formula once the table's columns are known, which may be after the scope.
  [[nodiscard]] std::function<Program(const Symbols& columns)> formula(const Syntax& code,
                                                                       const Step& step) const;

 private:
  struct Definitions {
    Node parameters;
    Functions functions;
  };

  explicit Scope(std::shared_ptr<const Definitions> definitions)
      : definitions_(std::move(definitions)) {}

  std::shared_ptr<const Definitions> definitions_;
  Symbols symbols_;
  int64_t longest_axis_ = 0;
};

}  // namespace voxloom::host

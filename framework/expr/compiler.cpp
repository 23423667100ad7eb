#include "expr/compiler.hpp"

#include <algorithm>
#include <deque>

#include <voxloom/sdk/image.hpp>

#include "expr/builtins.hpp"
#include "plugin/descriptors.hpp"

namespace voxloom::host {
namespace {

constexpr int most_depth = 2000;
constexpr int most_visits = 200'000;
constexpr size_t most_instructions = 8192;
constexpr int most_offset = 4096;

/// A local or an argument. It is compiled where it is used, once for each offset, so that
/// `d = a - b; d[1, 0]` and a function of an image's neighbours both work.
struct Binding {
  const std::string& name;
  const Syntax& value;
  /// The innermost binding that `value` sees, and the one that this one hides or follows.
  Binding* home;
  Binding* outer;
  std::map<Offset, Term> terms{};
};

Binding* find_binding(Binding* scope, const std::string& name) {
  while (scope != nullptr && scope->name != name) {
    scope = scope->outer;
  }
  return scope;
}

class Compiler {
 public:
  explicit Compiler(const Environment& environment)
      : environment_(environment), terms_(builder_, environment.fast_math) {}

  CompiledCode compile(const Syntax& code) {
    const Term result = term(code, nullptr, {});
    return {builder_.finish(terms_.as(result, terms_.type_of(result))), mentions_, visits_};
  }

 private:
  Term term(const Syntax& syntax, Binding* scope, const Offset& offset) {
    if (++depth_ > most_depth) {
      fail_at(syntax.position,
              "the expression is too large: its functions and locals nest more than {} deep; does "
              "one call itself?",
              most_depth);
    }
    if (++visits_ > most_visits || builder_.size() > most_instructions) {
      fail_at(syntax.position,
              "the expression is too large: with its functions written out, it has more than {} "
              "instructions or {} parts",
              most_instructions, most_visits);
    }
    const Term result = visit(syntax, scope, offset);
    --depth_;
    return result;
  }

  Term visit(const Syntax& syntax, Binding* scope, const Offset& offset) {
    switch (syntax.form) {
      case Syntax::Form::number: return {literal_of(syntax.number)};
      case Syntax::Form::parameter:
        return {literal_of(environment_.parameter(syntax.text, syntax.position))};
      case Syntax::Form::name: return named(syntax, scope, offset);
      case Syntax::Form::operation: return builtin(syntax.text, syntax, scope, offset);
      case Syntax::Form::call: return call(syntax, scope, offset);
      case Syntax::Form::offset:
        return term(syntax.children[0], scope, shifted(syntax, scope, offset));
      default: return local(syntax, scope, offset);
    }
  }

  Term local(const Syntax& syntax, Binding* scope, const Offset& offset) {
    Binding& binding =
        bindings_.emplace_back(Binding{syntax.text, syntax.children[0], scope, scope});
    const Term result = term(syntax.children[1], &binding, offset);
    // A local that nothing uses still has its mistakes reported.
    if (binding.terms.empty() && !names_function(binding.value, scope)) {
      term(binding.value, scope, offset);
    }
    return result;
  }

  Offset shifted(const Syntax& syntax, Binding* scope, Offset offset) {
    if (syntax.children.size() < 2 || syntax.children.size() > 4) {
      fail_at(syntax.position, "a neighbour has offsets along x, y and z, as in a[1, 0]");
    }
    for (size_t axis = 0; axis + 1 < syntax.children.size(); ++axis) {
      const Syntax& written = syntax.children[axis + 1];
      const Term step = term(written, scope, {});
      if (!step.literal || *step.literal != std::floor(*step.literal)) {
        fail_at(written.position, "an offset must be a whole constant, not a value of type {}",
                vx::type_name(terms_.type_of(step)));
      }
      if (std::abs(*step.literal + offset[axis]) > most_offset) {
        fail_at(written.position, "an offset is at most {} voxels", most_offset);
      }
      offset[axis] += static_cast<int64_t>(*step.literal);
    }
    return offset;
  }

  Term named(const Syntax& syntax, Binding* scope, const Offset& offset) {
    const std::string& name = syntax.text;
    if (Binding* binding = find_binding(scope, name)) {
      if (!binding->terms.contains(offset)) {
        binding->terms.emplace(offset, term(binding->value, binding->home, offset));
      }
      return binding->terms.at(offset);
    }
    if (const auto found = environment_.symbols.find(name); found != environment_.symbols.end()) {
      return symbol(syntax, found->second, offset);
    }
    if (!environment_.over_columns && (name == "x" || name == "y" || name == "z")) {
      return coordinate(syntax, name[0] - 'x', offset);
    }
    if (const auto constant = named_constant(name)) {
      return {constant};
    }
    if (names_function(syntax, scope)) {
      fail_at(syntax.position, "'{0}' is a function, where a value is needed; call it: {0}(...)",
              name);
    }
    Names known = keys_of(environment_.symbols);
    std::erase_if(known, [](const std::string& id) { return id.find('#') != std::string::npos; });
    for (; scope != nullptr; scope = scope->outer) {
      known.push_back(scope->name);
    }
    fail_at(syntax.position, "no {} is named '{}'{}",
            environment_.over_columns ? "column of numbers" : "input, step or local", name,
            suggestion(name, known));
  }

  Term symbol(const Syntax& syntax, const Symbol& symbol, const Offset& offset) {
    if (symbol.kind == VX_VALUE_TABLE) {
      fail_at(syntax.position, "'{}' is a table, where an image or a number is needed",
              syntax.text);
    }
    if (std::ranges::count(mentions_, syntax.text, &Mention::name) == 0) {
      mentions_.push_back({syntax.text, syntax.position});
    }
    if (symbol.kind == VX_VALUE_SCALAR) {
      return {.instruction =
                  builder_.load({Operand::Form::scalar, symbol.info.type, symbol.value})};
    }
    for (int axis = VX_Y; axis <= VX_Z; ++axis) {
      if (offset[axis] != 0 && !vx::has_axis(symbol.info, axis)) {
        fail_at(syntax.position, "'{}' ({} {}) has no {} axis to take a neighbour along",
                syntax.text, vx::type_name(symbol.info.type), vx::axes_text(symbol.info),
                vx::axis_letters[axis]);
      }
    }
    const uint32_t border = offset == Offset{} ? uint32_t{VX_BORDER_NEAREST} : environment_.border;
    return {.instruction = builder_.load(
                {Operand::Form::image, symbol.info.type, symbol.value, offset, border})};
  }

  Term coordinate(const Syntax& syntax, int axis, const Offset& offset) {
    if (environment_.longest_axis > std::numeric_limits<int32_t>::max()) {
      fail_at(syntax.position, "voxel indices need axes of fewer than 2^31 voxels");
    }
    const Term index{.instruction = builder_.load({Operand::Form::coordinate, VX_INT32, axis}),
                     .small = environment_.longest_axis <= 1 << 24};
    return offset[axis] == 0 ? index
                             : terms_.arithmetic(VX_OP_ADD, std::array{index, Term{offset[axis]}});
  }

  /// Follows locals and arguments to the name that they stand for, or to what is no name.
  static const Syntax& meaning(const Syntax& syntax, Binding* scope) {
    const bool is_name = syntax.form == Syntax::Form::name;
    const Binding* binding = is_name ? find_binding(scope, syntax.text) : nullptr;
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is a part of the parsed code.
    return binding != nullptr ? meaning(binding->value, binding->home) : syntax;
  }

  bool names_function(const Syntax& syntax, Binding* scope) const {
    const Syntax& name = meaning(syntax, scope);
    return name.form == Syntax::Form::name &&
           (environment_.functions.contains(name.text) || find_builtin(name.text) != nullptr);
  }

  static void check_count(const Syntax& call, const std::string& name, size_t fewest, size_t most) {
    const size_t given = call.children.size();
    if (given < fewest || given > most) {
      fail_at(call.position, "'{}' takes {}{} argument{}, not {}", name,
              fewest < most ? "at least " : "", fewest, fewest == 1 ? "" : "s", given);
    }
  }

  Term call(const Syntax& syntax, Binding* scope, const Offset& offset) {
    const Syntax written{Syntax::Form::name, syntax.position, syntax.text};
    if (!names_function(written, scope)) {
      fail_to_call(written, scope);
    }
    const std::string name = meaning(written, scope).text;
    const auto found = environment_.functions.find(name);
    if (found == environment_.functions.end()) {
      return builtin(name, syntax, scope, offset);
    }
    const Function& function = found->second;
    check_count(syntax, name, function.parameters.size(), function.parameters.size());
    Binding* inner = nullptr;
    for (size_t index = 0; index < function.parameters.size(); ++index) {
      inner = &bindings_.emplace_back(
          Binding{function.parameters[index], syntax.children[index], scope, inner});
    }
    const Binding* const last = inner;
    const Term result = term(function.body, inner, offset);
    for (const Binding* argument = last; argument != nullptr; argument = argument->outer) {
      if (argument->terms.empty() && !names_function(argument->value, scope)) {
        term(argument->value, scope, offset);
      }
    }
    return result;
  }

  [[noreturn]] void fail_to_call(const Syntax& name, Binding* scope) {
    if (find_binding(scope, name.text) != nullptr || environment_.symbols.contains(name.text)) {
      fail_at(name.position, "'{}' is a value of type {}, not a function", name.text,
              vx::type_name(terms_.type_of(term(name, scope, {}))));
    }
    Names known = builtin_function_names();
    std::ranges::copy(keys_of(environment_.functions), std::back_inserter(known));
    fail_at(name.position, "unknown function '{}'{}", name.text, suggestion(name.text, known));
  }

  Term builtin(const std::string& name, const Syntax& syntax, Binding* scope,
               const Offset& offset) {
    const Builtin& function = *find_builtin(name);
    check_count(syntax, name, function.fewest_arguments, function.most_arguments);
    std::vector<Term> arguments;
    arguments.reserve(syntax.children.size());
    for (const Syntax& child : syntax.children) {
      arguments.push_back(term(child, scope, offset));
    }
    return function.apply(terms_, arguments);
  }

  const Environment& environment_;
  ProgramBuilder builder_;
  Terms terms_;
  std::deque<Binding> bindings_;
  std::vector<Mention> mentions_;
  int depth_ = 0;
  int visits_ = 0;
};

}  // namespace

CompiledCode compile_code(const Syntax& code, const Environment& environment) {
  return Compiler(environment).compile(code);
}

}  // namespace voxloom::host

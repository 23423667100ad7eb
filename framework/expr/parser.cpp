// Recursive descent, with Python's precedence.
#include <algorithm>

#include "expr/code_budget.hpp"
#include "expr/lexer.hpp"
#include "expr/syntax.hpp"

namespace voxloom::host {
namespace {

constexpr int most_nesting = 200;
constexpr int most_height = 1000;
constexpr size_t most_parameters = 256;

using Symbols = std::initializer_list<std::string_view>;

template <class... Children>
std::vector<Syntax> list_of(Children... children) {
  std::vector<Syntax> list;
  (list.push_back(std::move(children)), ...);
  return list;
}

Syntax tree(Syntax::Form form, const Token& token, std::vector<Syntax> children) {
  Syntax syntax{form, token.position, token.text, std::move(children)};
  for (const Syntax& child : syntax.children) {
    syntax.height = std::max(syntax.height, child.height + 1);
  }
  if (syntax.height > most_height) {
    fail_at(token.position, "the expression is more than {} operations deep", most_height);
  }
  return syntax;
}

template <class... Operands>
Syntax operation(const Token& token, Operands... operands) {
  return tree(Syntax::Form::operation, token, list_of(std::move(operands)...));
}

class Parser {
 public:
  explicit Parser(const Node& code) : tokens_(tokens_of(code)) {}

  Syntax whole() {
    std::vector<std::pair<Token, Syntax>> locals;
    while (next().form == Token::Form::name && tokens_[index_ + 1].text == "=") {
      const Token& name = take();
      take();
      locals.emplace_back(name, expression());
      if (!accept(";") && !next().starts_line && next().form != Token::Form::end) {
        unexpected("';'");
      }
      if (next().form == Token::Form::end) {
        fail_at(next().position, "the code must end with its result, as in `d = a - b; d * d`");
      }
    }
    Syntax result = expression();
    accept(";");
    if (next().form != Token::Form::end) {
      unexpected(next().text == "=" ? "'=='" : "an operator");
    }
    for (auto local = locals.rbegin(); local != locals.rend(); ++local) {
      result = tree(Syntax::Form::local, local->first,
                    list_of(std::move(local->second), std::move(result)));
    }
    return result;
  }

 private:
  [[nodiscard]] const Token& next() const { return tokens_[index_]; }
  const Token& take() { return tokens_[index_++]; }
  [[nodiscard]] bool sees(Symbols symbols) const {
    return next().form == Token::Form::symbol && std::ranges::count(symbols, next().text) > 0;
  }
  /// Outside brackets, a sign or bracket at the start of a line begins the next statement.
  [[nodiscard]] bool continues(Symbols symbols) const {
    const bool begins = next().starts_line && brackets_ == 0 && sees({"-", "(", "["});
    return sees(symbols) && !begins;
  }
  bool accept(std::string_view symbol) {
    const bool found = sees({symbol});
    index_ += found ? 1 : 0;
    return found;
  }
  [[noreturn]] void unexpected(std::string_view wanted) const {
    if (next().form == Token::Form::end) {
      fail_at(next().position, "the expression ends where it needs {}", wanted);
    }
    fail_at(next().position, "expected {}, not '{}'", wanted, next().text);
  }

  Syntax nested(Syntax (Parser::*rule)()) {
    if (++nesting_ > most_nesting) {
      fail_at(next().position, "the expression is nested more than {} deep", most_nesting);
    }
    Syntax result = (this->*rule)();
    --nesting_;
    return result;
  }

  Syntax left_to_right(Symbols symbols, Syntax (Parser::*operand)()) {
    Syntax left = (this->*operand)();
    while (continues(symbols)) {
      const Token& symbol = take();
      left = operation(symbol, std::move(left), (this->*operand)());
    }
    return left;
  }

  Syntax expression() { return left_to_right({"or"}, &Parser::conjunction); }
  Syntax conjunction() { return left_to_right({"and"}, &Parser::negation); }
  Syntax sum() { return left_to_right({"+", "-"}, &Parser::product); }
  Syntax product() { return left_to_right({"*", "/", "%"}, &Parser::signed_value); }

  Syntax negation() {
    if (!sees({"not"})) {
      return comparison();
    }
    const Token& symbol = take();
    return operation(symbol, nested(&Parser::negation));
  }

  /// `a < b < c` is `a < b and b < c`. The middle is a local, so that it is written only once.
  Syntax comparison() { return comparison_from(sum()); }
  Syntax comparison_from(Syntax left) {
    const Symbols symbols = {"<", "<=", ">", ">=", "==", "!="};
    if (!sees(symbols)) {
      return left;
    }
    const Token& symbol = take();
    Syntax right = sum();
    if (!sees(symbols)) {
      return operation(symbol, std::move(left), std::move(right));
    }
    const Token name{Token::Form::name, fmt::format("#{}", index_), right.position};
    const Syntax middle = tree(Syntax::Form::name, name, {});
    if (++nesting_ > most_nesting) {
      fail_at(symbol.position, "more than {} comparisons are chained", most_nesting);
    }
    Syntax both = operation({Token::Form::symbol, "and", symbol.position},
                            operation(symbol, std::move(left), middle), comparison_from(middle));
    --nesting_;
    return tree(Syntax::Form::local, name, list_of(std::move(right), std::move(both)));
  }

  Syntax signed_value() {
    if (!sees({"-", "+"})) {
      return power();
    }
    const Token& symbol = take();
    Syntax operand = nested(&Parser::signed_value);
    return symbol.text == "+" ? operand : operation(symbol, std::move(operand));
  }

  Syntax power() {
    Syntax base = atom();
    while (continues({"["})) {
      const Token& bracket = take();
      base = tree(Syntax::Form::offset, bracket, arguments("]", list_of(std::move(base))));
    }
    if (!sees({"**"})) {
      return base;
    }
    const Token& symbol = take();
    return operation(symbol, std::move(base), nested(&Parser::signed_value));
  }

  std::vector<Syntax> arguments(std::string_view closer, std::vector<Syntax> list = {}) {
    ++brackets_;
    while (!accept(closer)) {
      list.push_back(nested(&Parser::expression));
      if (!accept(",") && !sees({closer})) {
        unexpected(fmt::format("',' or '{}'", closer));
      }
    }
    --brackets_;
    return list;
  }

  Syntax atom() {
    if (accept("(")) {
      ++brackets_;
      Syntax inner = nested(&Parser::expression);
      if (!accept(")")) {
        unexpected("')'");
      }
      --brackets_;
      return inner;
    }
    if (next().form == Token::Form::symbol || next().form == Token::Form::end) {
      unexpected("a value");
    }
    const Token& token = take();
    if (token.form == Token::Form::parameter) {
      return {Syntax::Form::parameter, token.position, token.text.substr(1)};
    }
    if (token.form == Token::Form::number) {
      const auto number = parse_number(token.text);
      if (!number) {
        fail_at(token.position, "'{}' is no number", token.text);
      }
      return {Syntax::Form::number, token.position, token.text, {}, *number};
    }
    if (!continues({"("})) {
      return tree(Syntax::Form::name, token, {});
    }
    take();
    return tree(Syntax::Form::call, token, arguments(")"));
  }

  std::vector<Token> tokens_;
  size_t index_ = 0;
  int nesting_ = 0;
  int brackets_ = 0;
};

}  // namespace

Syntax parse_code(const Node& code) { return Parser(code).whole(); }

Functions parse_functions(const Node& mapping) {
  Functions functions;
  CodeBudget budget;
  for (size_t index = 0; index < mapping.keys.size(); ++index) {
    budget.spend_on(mapping.keys[index]);
    budget.spend_on(mapping.items[index]);
    const Syntax heading = parse_code(mapping.keys[index]);
    if (heading.form != Syntax::Form::call) {
      fail_at(heading.position, "a function is declared with its parameters, as in \"sq(v)\"");
    }
    if (heading.children.size() > most_parameters) {
      fail_at(heading.position, "a function has at most {} parameters", most_parameters);
    }
    Names parameters;
    for (const Syntax& parameter : heading.children) {
      if (parameter.form != Syntax::Form::name || std::ranges::count(parameters, parameter.text)) {
        fail_at(parameter.position, "each parameter of '{}' needs a name of its own", heading.text);
      }
      parameters.push_back(parameter.text);
    }
    const Node& body = mapping.items[index];
    const Node code = scalar_node(body.scalar("a function", "an expression"), body.position);
    if (!functions.emplace(heading.text, Function{parameters, parse_code(code)}).second) {
      fail_at(heading.position, "the function '{}' is defined twice", heading.text);
    }
  }
  return functions;
}

}  // namespace voxloom::host

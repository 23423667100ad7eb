#include "expr/lexer.hpp"

#include <array>

namespace voxloom::host {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool starts_name(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return letter == '_' || byte >= 0x80 || ((byte | 32U) >= 'a' && (byte | 32U) <= 'z');
}

/// The length of the name or number at the start of `text`. Dots join "step.output" and "1.5".
size_t word_length(std::string_view text, bool number) {
  size_t length = 1;
  while (length < text.size()) {
    const char letter = text[length];
    const bool sign = number && (letter == '+' || letter == '-') && (text[length - 1] | 32) == 'e';
    if (!starts_name(letter) && !is_digit(letter) && letter != '.' && !sign) {
      break;
    }
    ++length;
  }
  return length;
}

std::string_view symbol_at(std::string_view text, const Position& position) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> foreign = {{
      {"//", "floor(a / b)"},
      {"&", "'and'"},
      {"|", "'or'"},
      {"^", "** for a power"},
      {"~", "'not'"},
      {"?", "where(condition, a, b)"},
      {"<>", "!="},
      {"=>", ">="},
  }};
  for (const auto& [symbol, ours] : foreign) {
    if (text.starts_with(symbol)) {
      fail_at(position, "there is no operator {}; write {}", symbol, ours);
    }
  }
  for (const std::string_view pair : {"**", "<=", ">=", "==", "!="}) {
    if (text.starts_with(pair)) {
      return pair;
    }
  }
  if (std::string_view("+-*/%<>=()[],;").find(text[0]) == std::string_view::npos) {
    fail_at(position, "'{}' has no meaning in an expression{}", text[0],
            text[0] == '!' ? "; write 'not'" : "");
  }
  return text.substr(0, 1);
}

Token token_at(std::string_view text, const Position& position) {
  const char second = text.size() > 1 ? text[1] : '\0';
  if (is_digit(text[0]) || (text[0] == '.' && is_digit(second))) {
    return {Token::Form::number, std::string(text.substr(0, word_length(text, true))), position};
  }
  if (starts_name(text[0]) || (text[0] == '$' && starts_name(second))) {
    const std::string word(text.substr(0, word_length(text, false)));
    if (word == "and" || word == "or" || word == "not") {
      return {Token::Form::symbol, word, position};
    }
    return {text[0] == '$' ? Token::Form::parameter : Token::Form::name, word, position};
  }
  return {Token::Form::symbol, std::string(symbol_at(text, position)), position};
}

}  // namespace

std::vector<Token> tokens_of(const Node& code) {
  const std::string_view text = code.text;
  const std::vector<size_t> offsets = code.character_offsets();
  std::vector<Token> tokens;
  bool new_line = false;
  for (size_t index = 0; index < text.size();) {
    if (text[index] == '#') {
      index = std::min(text.find('\n', index), text.size());
    } else if (std::string_view(" \t\r\n").find(text[index]) != std::string_view::npos) {
      new_line = new_line || text[index] == '\n';
      ++index;
    } else {
      tokens.push_back(token_at(text.substr(index), {code.position.source, offsets[index]}));
      tokens.back().starts_line = std::exchange(new_line, false);
      index += tokens.back().text.size();
    }
  }
  tokens.push_back({Token::Form::end, "", {code.position.source, offsets.back()}});
  return tokens;
}

}  // namespace voxloom::host

// Numbers as text, whatever the locale.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>

namespace storage {

/// The shortest text that reads back exactly. Whole numbers have no point and no exponent.
inline void append_number(std::string& text, double value) {
  std::array<char, 320> digits;  // The largest double has 309.
  char* const first = digits.data();
  char* const last = first + digits.size();
  const bool whole = value == std::trunc(value);
  text.append(first, whole ? std::to_chars(first, last, value, std::chars_format::fixed).ptr
                           : std::to_chars(first, last, value).ptr);
}

inline std::string number_text(double value) {
  std::string text;
  append_number(text, value + 0.0);  // The sum turns -0 into 0.
  return text;
}

inline std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Empty unless the whole text is one finite number.
template <class T>
std::optional<T> number_in(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool valid =
      error == std::errc() && end == text.data() + text.size() && std::isfinite(value);
  return valid ? std::optional(value) : std::nullopt;
}

}  // namespace storage

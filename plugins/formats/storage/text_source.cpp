#include "storage/text_source.hpp"

#include <charconv>
#include <cstring>

#include "storage/promises.hpp"

namespace storage {
namespace {

constexpr size_t longest_number = 400;

vx::Error too_few_values() { return vx::file_error("it is cut short: it has too few values"); }

template <class T, class... Base>
bool parse(std::string_view word, T& value, Base... base) {
  const char* const last = word.data() + word.size();
  const auto [end, error] = std::from_chars(&word.front(), last, value, base...);
  return error == std::errc() && end == last;
}

/// "1.0" is an integer too, and 1e-50 a float32.
template <class T>
T value_in(std::string_view word) {
  word.remove_prefix(word.size() > 1 && word.starts_with('+') ? 1 : 0);
  T value{};
  if (word.size() < longest_number && parse(word, value)) {
    return value;
  }
  double real = 0;
  if (word.size() < longest_number && parse(word, real) &&
      (std::is_floating_point_v<T> || static_cast<double>(vx::cast<T>(real)) == real)) {
    return vx::cast<T>(real);
  }
  throw vx::file_error(vx::text("it is damaged: a value is no ", vx::type_name(vx::type_of<T>)));
}

}  // namespace

void TextSource::require_pixels(const vx_image_info& info) const {
  const int64_t bytes_per_word = notation_ == Notation::numbers ? vx::type_bytes(type_) : 1;
  if (2 * promised_bytes(info) / bytes_per_word - 1 > file_->size() - position_) {
    throw too_few_values();
  }
}

char TextSource::next_letter() {
  constexpr int64_t input_bytes = 1 << 16;
  if (used_ == input_.size()) {
    input_.resize(std::clamp<int64_t>(file_->size() - position_, 0, input_bytes));
    file_->read(position_, input_.data(), std::ssize(input_));
    position_ += std::ssize(input_);
    used_ = 0;
    ended_ = input_.empty();
  }
  return ended_ ? ' ' : input_[used_++];
}

std::string TextSource::next_word(size_t longest) {
  std::string word;
  while (word.size() < longest) {
    const char letter = next_letter();
    if (letter != ' ' && letter != ',' && (letter < '\t' || letter > '\r')) {
      word += letter;
    } else if (!word.empty()) {
      break;
    } else if (ended_) {
      throw too_few_values();
    }
  }
  return word;
}

void TextSource::read(char* data, int64_t bytes) {
  if (notation_ == Notation::hexadecimal) {
    for (uint8_t& byte : std::span(reinterpret_cast<uint8_t*>(data), bytes)) {
      const std::string first = next_word(1);
      if (!parse(first + next_word(1), byte, 16)) {
        throw vx::file_error("it is damaged: a byte is not two hexadecimal digits");
      }
    }
    return;
  }
  vx::with_type(type_, [&]<class T>(T) {
    for (int64_t at = 0; at < bytes; at += sizeof(T)) {
      const T value = value_in<T>(next_word(longest_number));
      std::memcpy(data + at, &value, sizeof(T));
    }
  });
}

}  // namespace storage

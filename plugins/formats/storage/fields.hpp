// Headers that are lines of `key = value`. Of two with one key, the later counts.
#pragma once

#include <map>

#include <voxloom/sdk/format.hpp>

#include "storage/numbers.hpp"

namespace storage {

class Fields {
 public:
  explicit Fields(std::string_view text) {
    while (!text.empty()) {
      const std::string_view line = text.substr(0, text.find('\n'));
      if (const size_t sign = line.find('='); sign != std::string_view::npos) {
        values_[std::string(trimmed(line.substr(0, sign)))] = trimmed(line.substr(sign + 1));
      }
      text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
  }

  [[nodiscard]] bool has(const std::string& key) const { return values_.contains(key); }
  /// Empty for an absent key.
  [[nodiscard]] std::string text(const std::string& key) const {
    return has(key) ? values_.at(key) : "";
  }
  template <class T>
  [[nodiscard]] T number(const std::string& key, T absent) const {
    const std::optional<T> value = has(key) ? number_in<T>(values_.at(key)) : absent;
    if (!value) {
      throw vx::file_error("its header is damaged: " + key + " is '" + text(key) + "'");
    }
    return *value;
  }

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace storage

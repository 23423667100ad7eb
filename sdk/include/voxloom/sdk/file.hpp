// The file that a format is asked to read or write, with the user's options.
#pragma once

#include <charconv>
#include <initializer_list>
#include <optional>
#include <span>

#include <voxloom/abi/format.h>
#include <voxloom/sdk/error.hpp>

namespace vx {

inline Error file_error(const std::string& message) { return {VX_ERROR_FILE, message}; }

/// Borrowed from the host for one call.
class File {
 public:
  explicit File(const vx_file& file)
      : path_(file.path), options_(file.options, file.option_count) {}

  [[nodiscard]] const char* path() const { return path_; }

  [[nodiscard]] std::optional<std::string> option(std::string_view name) const {
    for (const vx_option& option : options_) {
      if (name == option.name) {
        return option.value;
      }
    }
    return std::nullopt;
  }

  /// One of `choices`: the first, unless the option is given.
  [[nodiscard]] std::string choice(std::string_view name,
                                   std::initializer_list<std::string_view> choices) const {
    std::string value = option(name).value_or(std::string(*choices.begin()));
    std::string listed;
    for (const std::string_view choice : choices) {
      if (choice == value) {
        return value;
      }
      listed += text(listed.empty() ? "" : ", ", choice);
    }
    throw invalid(
        text("the option '", name, "' cannot be '", value, "'; the choices are ", listed));
  }

  [[nodiscard]] std::optional<int64_t> integer(std::string_view name, int64_t least,
                                               int64_t most) const {
    const std::optional<std::string> value = option(name);
    if (!value) {
      return std::nullopt;
    }
    int64_t number = 0;
    const char* end = value->data() + value->size();
    const auto parsed = std::from_chars(value->data(), end, number);
    if (parsed.ec != std::errc() || parsed.ptr != end || number < least || number > most) {
      throw invalid(text("the option '", name, "' cannot be '", *value,
                         "'; it is a whole number from ", least, " to ", most));
    }
    return number;
  }

 private:
  const char* path_;
  std::span<const vx_option> options_;
};

}  // namespace vx

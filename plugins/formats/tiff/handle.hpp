// An open TIFF file, whose failures become exceptions.
#pragma once

#include <memory>

#include <tiffio.h>

#include "storage/file.hpp"

namespace tiff_format {

/// Keeps libtiff's messages to itself, so that threads with a handle each do not interfere.
class Handle {
 public:
  /// `mode` is TIFFOpen's.
  Handle(const std::filesystem::path& path, const char* mode);

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }
  [[nodiscard]] int64_t file_size() const { return file_.size(); }

  /// Calls `function(TIFF*, arguments...)`, and throws the cause unless its result is positive.
  template <class Function, class... Arguments>
  auto call(Function function, Arguments... arguments) {
    forget_failures();
    const auto result = function(get(), arguments...);
    if (result <= 0 || damaged_) {
      throw failure();
    }
    return result;
  }

  /// The current directory's value of a tag with one value, or else TIFF's default, or else zero.
  template <class T>
  [[nodiscard]] T tag(uint32_t id) const {
    T value{};
    TIFFGetFieldDefaulted(get(), id, &value);
    return value;
  }
  template <class... Values>
  void set(uint32_t id, Values... values) {
    call(TIFFSetField, id, values...);
  }

  /// Ends a file that was written.
  void close();

 private:
  static int on_error(TIFF*, void* self, const char* module, const char* format, va_list values);
  static int on_warning(TIFF*, void* self, const char* module, const char* format, va_list values);
  void forget_failures();
  [[nodiscard]] vx::Error failure() const;

  storage::File file_;
  std::array<char, 256> message_{};
  int system_error_ = 0;
  bool damaged_ = false;
  /// Unlike TIFFClose, TIFFCleanup leaves the descriptor to `file_`.
  std::unique_ptr<TIFF, decltype(&TIFFCleanup)> tiff_{nullptr, TIFFCleanup};
};

bool has_signature(std::string_view head);

}  // namespace tiff_format

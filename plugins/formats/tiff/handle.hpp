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
  Handle(std::shared_ptr<storage::File> file, const char* mode);
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }
  [[nodiscard]] const storage::File& file() const { return *file_; }
  [[nodiscard]] int64_t file_size() const { return size_; }

  /// Calls `function(TIFF*, arguments...)`, and throws the cause unless its result is positive.
  template <class Function, class... Arguments>
  auto call(Function function, Arguments... arguments) {
    forget_failures();
    const auto result = function(get(), arguments...);
    if (result <= 0 || damaged_ || write_failure_) {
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

  /// Adds a strip to the current directory, and leaves its bytes to be written through `file()`.
  void reserve_strip(uint32_t strip, int64_t bytes);
  /// Ends a file that was written.
  void close();

 private:
  static tmsize_t on_read(void* self, void* data, tmsize_t bytes);
  static tmsize_t on_write(void* self, void* data, tmsize_t bytes);
  static toff_t on_seek(void* self, toff_t offset, int whence);
  static int on_error(TIFF*, void* self, const char* module, const char* format, va_list values);
  static int on_warning(TIFF*, void* self, const char* module, const char* format, va_list values);
  void forget_failures();
  [[nodiscard]] vx::Error failure() const;

  std::shared_ptr<storage::File> file_;
  bool writing_;
  int64_t size_;
  int64_t position_ = 0;
  /// Its address stands for the bytes of a reserved strip.
  char reserved_ = 0;
  std::optional<vx::Error> read_failure_;
  std::optional<vx::Error> write_failure_;
  std::array<char, 256> message_{};
  bool damaged_ = false;
  std::unique_ptr<TIFF, decltype(&TIFFCleanup)> tiff_{nullptr, TIFFCleanup};
};

bool has_signature(std::string_view head);

}  // namespace tiff_format

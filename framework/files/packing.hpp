// Values as bytes, for files and for other processes of the same byte order. Each number or array
// is padded to 8 bytes, and a 64-bit length leads each array.
#pragma once

#include <filesystem>
#include <span>

#include <voxloom/table.hpp>

namespace voxloom::host {

class Packer {
 public:
  template <class T>
    requires std::is_trivially_copyable_v<T>
  Packer& plain(const T& value) {
    append(&value, sizeof(T));
    return *this;
  }
  Packer& number(int64_t value) { return plain(value); }
  Packer& text(std::string_view letters);
  Packer& table(const Table& table);
  /// Texts or paths.
  template <class List>
  Packer& texts(const List& list) {
    number(std::ssize(list));
    for (const auto& each : list) {
      text(std::string(each));
    }
    return *this;
  }

  std::string take() { return std::move(bytes_); }

 private:
  void append(const void* data, size_t count);

  std::string bytes_;
};

/// Reads in the order of packing, and throws if the bytes end early. They must outlive it.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  template <class T>
  T plain() {
    T value;
    take(sizeof(T)).copy(reinterpret_cast<char*>(&value), sizeof(T));
    return value;
  }
  int64_t number() { return plain<int64_t>(); }
  /// The length of a list that follows.
  size_t count();
  std::string text();
  Table table();
  template <class Text = std::string>
  std::vector<Text> texts() {
    std::vector<Text> list(count());
    for (Text& each : list) {
      each = text();
    }
    return list;
  }

 private:
  std::string_view take(size_t bytes);

  std::string_view rest_;
};

}  // namespace voxloom::host

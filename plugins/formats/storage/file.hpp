// A file that is read and written by position.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include <voxloom/sdk/format.hpp>

namespace storage {

class File {
 public:
  static constexpr int new_file = O_RDWR | O_CREAT | O_EXCL;

  File(const std::filesystem::path& path, int flags)
      : File(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
    if (std::filesystem::is_directory(path)) {
      throw vx::file_error("it is a folder");
    }
  }
  /// Takes over the result of a system call that opens a file.
  explicit File(int handle) : handle_(handle) {
    if (handle_ < 0) {
      throw last_error();
    }
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (handle_ >= 0) {
      ::close(handle_);
    }
  }

  [[nodiscard]] int handle() const { return handle_; }
  [[nodiscard]] int64_t size() const { return lseek(handle_, 0, SEEK_END); }
  /// The first bytes, or all of a shorter file.
  [[nodiscard]] std::string head(int64_t bytes) const {
    std::string text(std::clamp<int64_t>(size(), 0, bytes), '\0');
    read(0, text.data(), std::ssize(text));
    return text;
  }
  [[nodiscard]] std::string contents() const { return head(size()); }
  /// For a file of metadata, which is parsed whole.
  [[nodiscard]] std::string description() const {
    if (size() > int64_t{256} << 20) {
      throw vx::file_error("it is longer than 256 MiB, which is the limit for metadata");
    }
    return contents();
  }
  void read(int64_t position, char* data, int64_t bytes) const {
    transfer(pread, position, data, bytes);
  }
  void write(int64_t position, const char* data, int64_t bytes) const {
    transfer(pwrite, position, data, bytes);
  }
  void append(std::string_view bytes) const {
    write(size(), bytes.data(), static_cast<int64_t>(bytes.size()));
  }
  /// Bytes that are added read as zeros, and take no room until they are written.
  void resize(int64_t bytes) const {
    if (ftruncate(handle_, bytes) != 0) {
      throw last_error();
    }
  }
  /// A network file system may report a full disk only now.
  void close() {
    if (::close(std::exchange(handle_, -1)) != 0) {
      throw last_error();
    }
  }

 private:
  static vx::Error last_error() { return vx::file_error(std::generic_category().message(errno)); }

  template <class Function, class Byte>
  void transfer(Function function, int64_t position, Byte* data, int64_t bytes) const {
    for (int64_t done = 0; done < bytes;) {
      const ssize_t moved = function(handle_, data + done, bytes - done, position + done);
      if (moved == 0) {
        throw vx::file_error("it is cut short");
      }
      if (moved < 0 && errno != EINTR) {
        throw last_error();
      }
      done += std::max<ssize_t>(moved, 0);
    }
  }

  int handle_;
};

/// A file without a name, which takes room in `folder` until it is closed.
inline std::shared_ptr<const File> nameless_file(const std::filesystem::path& folder) {
  std::string name = folder / ".voxloom-XXXXXX";
  auto file = std::make_shared<File>(mkostemp(name.data(), O_CLOEXEC));
  unlink(name.c_str());
  return file;
}

}  // namespace storage

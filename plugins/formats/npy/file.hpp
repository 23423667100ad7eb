// A file that is read and written by position.
#pragma once

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include <voxloom/sdk/format.hpp>

namespace npy {

class File {
 public:
  File(const char* path, int flags) : handle_(open(path, flags | O_CLOEXEC, 0666)) {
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

  [[nodiscard]] int64_t size() const { return lseek(handle_, 0, SEEK_END); }
  void read(int64_t position, char* data, int64_t bytes) const {
    transfer(pread, position, data, bytes);
  }
  void write(int64_t position, const char* data, int64_t bytes) const {
    transfer(pwrite, position, data, bytes);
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

}  // namespace npy

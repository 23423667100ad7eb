// What passes between the plugin and its decoder. The two are built together.
#pragma once

#include <cerrno>
#include <stdexcept>

#include <sys/socket.h>

#include "header.hpp"

namespace dicom {

struct Request {
  /// Else it asks for a frame.
  bool describe = true;
  std::string path;
  Encoding encoding{};
  int64_t frame = 0;
  std::vector<Range> ranges{};

  template <class Visit>
  void visit(const Visit& each) {
    each(describe, path, encoding, frame, ranges);
  }
};

struct Reply {
  std::string error;
  Header header;
  std::string pixels;

  template <class Visit>
  void visit(const Visit& each) {
    each(error, pixels);
    header.visit(each);
  }
};

/// One end of a stream socket, which it does not own.
class Channel {
 public:
  struct Closed : std::runtime_error {
    Closed() : std::runtime_error("the other process has ended") {}
  };

  explicit Channel(int socket) : socket_(socket) {}

  template <class Message>
  void send(Message& message) const {
    message.visit([&](auto&... fields) { (transfer(::send, fields), ...); });
  }

  template <class Message>
  [[nodiscard]] Message receive() const {
    Message message;
    message.visit([&](auto&... fields) { (transfer(::recv, fields), ...); });
    return message;
  }

 private:
  template <class Function, class Field>
  void transfer(Function function, Field& field) const {
    if constexpr (std::is_trivially_copyable_v<Field>) {
      transfer_bytes(function, &field, sizeof(field));
    } else {
      size_t count = field.size();
      transfer(function, count);
      field.resize(count);
      transfer_bytes(function, field.data(), count * sizeof(typename Field::value_type));
    }
  }

  template <class Function>
  void transfer_bytes(Function function, void* data, size_t size) const {
    for (size_t done = 0; done < size;) {
      const ssize_t moved =
          function(socket_, static_cast<char*>(data) + done, size - done, MSG_NOSIGNAL);
      if (moved > 0) {
        done += moved;
      } else if (moved == 0 || errno != EINTR) {
        throw Closed();
      }
    }
  }

  int socket_;
};

}  // namespace dicom

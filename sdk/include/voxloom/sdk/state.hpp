// Partial states: plain values and arrays, one after another, each padded to 8 bytes.
#pragma once

#include <cstring>
#include <span>
#include <vector>

#include <voxloom/sdk/error.hpp>

namespace vx {

constexpr size_t state_padding(size_t bytes) { return (8 - bytes % 8) % 8; }

class StateWriter {
 public:
  explicit StateWriter(const vx_bytes_sink* sink) : sink_(sink) {}

  template <class T>
  void put(const T& value) const {
    put_bytes(&value, sizeof(T));
  }
  template <class Array>
  void put_array(const Array& values) const {
    put(uint64_t{values.size()});
    put_bytes(values.data(), std::span(values).size_bytes());
  }
  /// All that another state holds.
  void put_state(const vx_bytes& state) const { put_bytes(state.data, state.count); }

 private:
  void put_bytes(const void* data, size_t bytes) const {
    const uint64_t zero = 0;
    check(sink_->append(sink_->self, data, bytes));
    check(sink_->append(sink_->self, &zero, state_padding(bytes)));
  }

  const vx_bytes_sink* sink_;
};

/// Reads in the order of writing. The host aligns every state to 8 bytes.
class StateReader {
 public:
  explicit StateReader(vx_bytes state) : rest_(static_cast<const char*>(state.data), state.count) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  template <class T>
  T get() {
    T value;
    std::memcpy(&value, take(1, sizeof(T)), sizeof(T));
    return value;
  }
  /// A view into the state.
  template <class T>
  std::span<const T> get_array() {
    const auto count = get<uint64_t>();
    return {static_cast<const T*>(take(count, sizeof(T))), count};
  }

 private:
  const void* take(size_t count, size_t bytes_each) {
    const size_t bytes = count * bytes_each;
    if (count > rest_.size() / bytes_each || bytes + state_padding(bytes) > rest_.size()) {
      throw Error(VX_ERROR_INTERNAL, "a partial state is cut short");
    }
    const char* data = rest_.data();
    rest_ = rest_.subspan(bytes + state_padding(bytes));
    return data;
  }

  std::span<const char> rest_;
};

}  // namespace vx

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <voxloom/error.hpp>

namespace voxloom {

namespace host {
struct Access;
class Device;
}  // namespace host

/// One device as one backend reaches it. It is opened when first used.
class VOXLOOM_API Device {
 public:
  struct Property {
    std::string section;
    std::string name;
    std::string value;
  };

  /// A selector for this device alone: "cpu", "opencl:0".
  [[nodiscard]] std::string id() const;
  [[nodiscard]] std::string backend() const;
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string vendor() const;
  /// The versions of its driver and compiler.
  [[nodiscard]] std::string driver() const;
  /// Empty when the driver gives none.
  [[nodiscard]] std::string uuid() const;
  /// False for the CPU, also when a driver makes it look like a GPU.
  [[nodiscard]] bool is_gpu() const;
  [[nodiscard]] bool has_float64() const;
  [[nodiscard]] uint64_t memory() const;
  /// All that the driver reports about the device and its platform.
  [[nodiscard]] std::vector<Property> properties() const;

  /// Whether an address from another library lies in this device's memory. Only CUDA's have any.
  [[nodiscard]] bool holds(uintptr_t address) const;
  /// Blocks until another library's stream is idle, or with 0 until all on this device are.
  void wait_for_stream(uintptr_t stream) const;

 private:
  friend struct host::Access;
  explicit Device(std::shared_ptr<host::Device> state) : state_(std::move(state)) {}

  std::shared_ptr<host::Device> state_;
};

}  // namespace voxloom

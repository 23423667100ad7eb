#pragma once

#include <stdexcept>
#include <string>

#define VOXLOOM_API __attribute__((visibility("default")))

namespace voxloom {

/// What every function of the library throws. A context stays usable after one.
class VOXLOOM_API Error : public std::runtime_error {
 public:
  enum class Kind {
    usage,  ///< the pipeline, a selector or an argument is wrong
    file,
    plugin,
    unsupported,
    out_of_memory,
    device,
    cancelled,
    internal
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

}  // namespace voxloom

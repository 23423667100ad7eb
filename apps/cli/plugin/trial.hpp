// One operation, with parameters that it accepts, on sample images.
#pragma once

#include "plugin/checks.hpp"

namespace cli {

class Trial {
 public:
  /// Finds a device, a sample and parameters with which the operation runs, or throws why not.
  Trial(Testbed& testbed, voxloom::OperationInfo operation, const Announce& announce);

  /// The first that runs it: the CPU, unless it needs another.
  [[nodiscard]] const std::string& device() const { return device_; }
  [[nodiscard]] const voxloom::ImageInfo& sample() const { return sample_; }
  /// The parameters that were found, and then those with each other choice in turn.
  [[nodiscard]] std::vector<voxloom::Parameters> variants() const;

  /// Nothing if the operation refuses the case. Many threads may call it.
  [[nodiscard]] std::optional<voxloom::Results> run(const voxloom::Context& context,
                                                    const voxloom::ImageInfo& sample,
                                                    const voxloom::Parameters& parameters,
                                                    uint32_t seed = 0) const;

 private:
  [[nodiscard]] voxloom::Results run_or_throw(const voxloom::Context& context,
                                              const voxloom::ImageInfo& sample,
                                              const voxloom::Parameters& parameters,
                                              uint32_t seed) const;

  voxloom::OperationInfo operation_;
  std::string device_;
  voxloom::ImageInfo sample_;
  voxloom::Parameters parameters_;
};

/// "uint16 7x13x19, sigma=2, on opencl:0"
std::string case_text(const voxloom::ImageInfo& sample, const voxloom::Parameters& parameters,
                      const std::string& device);

}  // namespace cli

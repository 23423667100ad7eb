// The host's ends of the ABI's sinks.
#pragma once

#include <mutex>
#include <string>

#include <voxloom/abi/base.h>

#include "diagnostics/errors.hpp"
#include "plugin/services.hpp"

namespace voxloom::host {

Kind kind_of(vx_status status);
vx_status status_of(Kind kind);

/// Takes the messages of a call into a plugin. `subject` leads each of them.
class Sink {
 public:
  Sink(Services& services, std::string subject);
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;

  [[nodiscard]] const vx_sink* abi() const { return &abi_; }
  [[nodiscard]] std::string message() const;
  /// The parameter that the plugin blamed, if any.
  [[nodiscard]] const std::string& parameter() const { return parameter_; }

  /// Throws the plugin's message unless the call succeeded.
  void check(vx_status status) const;

 private:
  [[nodiscard]] std::string with_subject(const std::string& text) const;

  Services& services_;
  std::string subject_;
  std::mutex mutex_;
  std::string cause_;
  std::string parameter_;
  vx_sink abi_{};
};

/// Collects what a plugin appends.
class BytesSink {
 public:
  BytesSink();
  BytesSink(const BytesSink&) = delete;
  BytesSink& operator=(const BytesSink&) = delete;

  [[nodiscard]] const vx_bytes_sink* abi() const { return &abi_; }
  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
  vx_bytes_sink abi_{};
};

inline vx_bytes bytes_of(const std::string& bytes) { return {bytes.data(), bytes.size()}; }

}  // namespace voxloom::host

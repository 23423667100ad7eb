// Exceptions inside a plugin, statuses at its boundary.
#pragma once

#include <new>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <voxloom/abi/base.h>

namespace vx {

/// Writes its arguments one after another, as a stream would.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  (stream << ... << parts);
  return stream.str();
}

class Error : public std::runtime_error {
 public:
  Error(vx_status status, const std::string& message, const char* parameter = nullptr)
      : std::runtime_error(message), status_(status), parameter_(parameter) {}

  [[nodiscard]] vx_status status() const { return status_; }
  [[nodiscard]] const char* parameter() const { return parameter_; }

 private:
  vx_status status_;
  const char* parameter_;
};

/// A mistake in a step. The host points at `parameter`, a literal, or else at the step.
inline Error invalid(const std::string& message, const char* parameter = nullptr) {
  return {VX_ERROR_INVALID, message, parameter};
}

/// Passes on the failure of a host function, whose cause the host has kept.
inline void check(vx_status status) {
  if (status != VX_OK) {
    throw Error(status, "a call to the host failed");
  }
}

inline void warn(const vx_sink* sink, const std::string& message) {
  sink->warning(sink->self, message.c_str());
}

inline void append(const vx_bytes_sink* sink, std::string_view bytes) {
  check(sink->append(sink->self, bytes.data(), bytes.size()));
}

/// Runs the body of an ABI function, and turns whatever it throws into a message and a status.
template <class Body>
vx_status guard(const vx_sink* sink, Body&& body) noexcept {
  try {
    std::forward<Body>(body)();
    return VX_OK;
  } catch (const Error& error) {
    sink->error(sink->self, error.what(), error.parameter());
    return error.status();
  } catch (const std::bad_alloc&) {
    sink->error(sink->self, "out of host memory", nullptr);
    return VX_ERROR_OUT_OF_MEMORY;
  } catch (const std::exception& error) {
    sink->error(sink->self, error.what(), nullptr);
  } catch (...) {
    sink->error(sink->self, "unknown exception", nullptr);
  }
  return VX_ERROR_INTERNAL;
}

}  // namespace vx

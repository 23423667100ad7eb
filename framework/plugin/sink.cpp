#include "plugin/sink.hpp"

#include <array>

namespace voxloom::host {
namespace {

constexpr std::array<std::pair<vx_status, Kind>, 6> equivalents = {{
    {VX_ERROR_INVALID, Kind::usage},
    {VX_ERROR_FILE, Kind::file},
    {VX_ERROR_UNSUPPORTED, Kind::unsupported},
    {VX_ERROR_OUT_OF_MEMORY, Kind::out_of_memory},
    {VX_ERROR_DEVICE, Kind::device},
    {VX_ERROR_CANCELLED, Kind::cancelled},
}};

}  // namespace

Kind kind_of(vx_status status) {
  for (const auto& [known, kind] : equivalents) {
    if (known == status) {
      return kind;
    }
  }
  return Kind::internal;
}

vx_status status_of(Kind kind) {
  for (const auto& [status, known] : equivalents) {
    if (known == kind) {
      return status;
    }
  }
  return VX_ERROR_INTERNAL;
}

Sink::Sink(Services& services, std::string subject)
    : services_(services), subject_(std::move(subject)) {
  abi_.size = sizeof(abi_);
  abi_.self = this;
  abi_.error = [](void* self, const char* message, const char* parameter) noexcept {
    auto& sink = *static_cast<Sink*>(self);
    const std::lock_guard lock(sink.mutex_);
    sink.cause_ = message != nullptr ? message : "";
    sink.parameter_ = parameter != nullptr ? parameter : "";
  };
  abi_.warning = [](void* self, const char* message) noexcept {
    auto& sink = *static_cast<Sink*>(self);
    sink.services_.warn(sink.with_subject(message != nullptr ? message : ""));
  };
}

std::string Sink::with_subject(const std::string& text) const {
  return subject_.empty() ? text : fmt::format("{}: {}", subject_, text);
}

std::string Sink::message() const {
  return with_subject(cause_.empty() ? "the plugin failed and gave no reason" : cause_);
}

void Sink::check(vx_status status) const {
  if (status != VX_OK) {
    throw Error(kind_of(status), message());
  }
}

BytesSink::BytesSink() {
  abi_.size = sizeof(abi_);
  abi_.self = this;
  abi_.append = [](void* self, const void* data, uint64_t bytes) noexcept -> vx_status {
    try {
      static_cast<BytesSink*>(self)->bytes_.append(static_cast<const char*>(data), bytes);
      return VX_OK;
    } catch (const std::exception&) {
      return VX_ERROR_OUT_OF_MEMORY;
    }
  };
}

}  // namespace voxloom::host

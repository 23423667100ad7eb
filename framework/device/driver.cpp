#include "device/driver.hpp"

#include "device/signal_guard.hpp"
#include "plugin/sink.hpp"

namespace voxloom::host {

Driver::Driver(const vx_backend& backend, std::shared_ptr<Services> services)
    : backend_(backend), services_(std::move(services)) {
  const SignalGuard guard;
  Sink sink(*services_, "");
  sink.check(backend_.start(services_->abi(), &handle_, sink.abi()));
}

Driver::~Driver() { backend_.stop(handle_); }

}  // namespace voxloom::host

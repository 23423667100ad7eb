#include "device/device.hpp"

namespace voxloom {

std::string Device::id() const { return state_->id(); }
std::string Device::backend() const { return state_->abi().name; }
std::string Device::name() const { return state_->info().name; }
std::string Device::vendor() const { return state_->info().vendor; }
std::string Device::driver() const { return state_->info().driver; }
std::string Device::uuid() const { return state_->uuid(); }
bool Device::is_gpu() const { return state_->is(VX_DEVICE_GPU); }
bool Device::has_float64() const { return state_->has(VX_FEATURE_FLOAT64); }
uint64_t Device::memory() const { return state_->info().memory; }
std::vector<Device::Property> Device::properties() const { return state_->properties(); }

}  // namespace voxloom

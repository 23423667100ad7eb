#include "api/addresses.hpp"

#include <voxloom/abi/addresses.h>
#include <voxloom/sdk/abi_struct.hpp>

#include "api/access.hpp"
#include "image/info.hpp"

namespace voxloom {
namespace {

using namespace host;

std::optional<vx_addresses> find_addresses(const host::Device& device) {
  const vx_backend& backend = device.abi();
  const void* table =
      backend.extension && backend.adopt ? backend.extension(VX_EXTENSION_ADDRESSES) : nullptr;
  return table != nullptr ? std::optional(vx::widened(static_cast<const vx_addresses*>(table)))
                          : std::nullopt;
}

vx_addresses addresses_of(const host::Device& device) {
  const auto addresses = find_addresses(device);
  if (!addresses) {
    fail(Kind::unsupported, "{} cannot share its memory with other libraries", device.id());
  }
  return *addresses;
}

void wait_for(host::Device& device, uintptr_t stream) {
  device.call(addresses_of(device).wait_for, device.handle(), stream);
}

/// Runs end with idle devices, but one that throws may leave work that reads the caller's memory.
void release_adopted(const Buffer* buffer) noexcept {
  const std::unique_ptr<const Buffer> ended(buffer);
  try {
    vx_device* handle = buffer->device->handle();
    buffer->device->finish();
    buffer->device->abi().release(handle, buffer->handle);
  } catch (...) {  // NOLINT(bugprone-empty-catch): a lost or inherited device has no work left.
  }
}

}  // namespace

void host::wait_for_borrowers(host::Device& device) noexcept {
  try {
    wait_for(device, 0);
  } catch (...) {  // NOLINT(bugprone-empty-catch): a lost or inherited device has no work left.
  }
}

bool voxloom::Device::holds(uintptr_t address) const {
  const auto addresses = find_addresses(*state_);
  return addresses && addresses->holds(state_->driver(), state_->index(), address) != 0;
}

void voxloom::Device::wait_for_stream(uintptr_t stream) const { wait_for(*state_, stream); }

Image Image::wrap(const ImageInfo& info, const voxloom::Device& device, uintptr_t address,
                  std::shared_ptr<const void> owner) {
  const vx_image_info abi = abi_info(info);
  const DevicePointer& state = Access::state(device);
  const int64_t bytes = vx::byte_count(abi);
  addresses_of(*state);
  if (address % vx::type_bytes(abi.type) != 0) {
    fail(Kind::usage, "the pixels' address is not aligned for {}", to_string(info.type));
  }
  if (!device.holds(address) || !device.holds(address + bytes - 1)) {
    fail(Kind::usage, "the {} at {:#x} do not lie in the memory of {}", size_text(bytes), address,
         state->id());
  }
  vx_buffer* handle = nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the host never follows it.
  void* native = reinterpret_cast<void*>(address);
  state->call(state->abi().adopt, state->handle(), native, bytes, &handle);
  const BufferPointer buffer(new Buffer{state, handle, nullptr, bytes, std::move(owner)},
                             release_adopted);
  return make_image(abi, {buffer, 0, abi.type, vx::whole(abi)});
}

uintptr_t Image::device_address() const {
  const View& view = state_->view;
  if (view.on_host()) {
    fail(Kind::usage, "the image lies in host memory, not on a device");
  }
  const vx_addresses addresses = addresses_of(*view.buffer->device);
  view.buffer->device->handle();  // Throws in a forked child.
  state_->lent = true;
  return addresses.address_of(view.buffer->handle) + view.offset;
}

}  // namespace voxloom

#include "addresses.hpp"

#include "device.hpp"

namespace cuda {
namespace {

/// CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL.
constexpr int device_ordinal = 9;

uint64_t address_of(vx_buffer* buffer) { return buffer->address(); }

uint32_t holds(vx_driver*, uint32_t index, uint64_t address) {
  int ordinal = -1;
  const bool known = api().address_attribute(&ordinal, device_ordinal, address) == 0;
  return known && static_cast<uint32_t>(ordinal) == index ? 1 : 0;
}

/// The handles 1 and 2 are the default streams of the context that is current.
vx_status wait_for(vx_device* device, uint64_t stream, const vx_sink* sink) {
  return vx::guard(sink, [&] {
    const Current current(device->context());
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is a handle.
    const auto handle = reinterpret_cast<Stream>(stream);
    check(stream == 0 ? api().wait_for_context() : api().wait_for_stream(handle),
          "wait for another library's work");
  });
}

}  // namespace

const vx_addresses addresses = {sizeof(vx_addresses), address_of, holds, wait_for};

}  // namespace cuda

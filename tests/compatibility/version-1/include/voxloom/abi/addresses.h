/* Sharing a device's memory with other libraries in the process, by address. */
#ifndef VOXLOOM_ABI_ADDRESSES_H
#define VOXLOOM_ABI_ADDRESSES_H

#include <voxloom/abi/backend.h>

/* vx_backend.extension gives a vx_addresses for this name, if its `adopt` takes an address. */
#define VX_EXTENSION_ADDRESSES "voxloom.addresses.1"

/* Any thread may call any function. */
typedef struct vx_addresses {
  uint32_t size;
  /* Of the buffer's first byte. */
  uint64_t (*address_of)(vx_buffer* buffer);
  /* Whether the address lies in this device's memory. The device need not be open. */
  uint32_t (*holds)(vx_driver* driver, uint32_t index, uint64_t address);
  /* Blocks until the work on another library's stream has ended. `stream` is the driver's own
   * handle, or 0 for all of the process's work on the device. */
  vx_status (*wait_for)(vx_device* device, uint64_t stream, const vx_sink* sink);
} vx_addresses;

#endif

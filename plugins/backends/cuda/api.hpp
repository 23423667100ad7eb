// The part of the CUDA driver's API that is used. It is declared here and found at run time, so
// that the plugin builds without the toolkit and loads without the driver.
#pragma once

#include "library.hpp"

namespace cuda {

using Status = int;
using Address = uint64_t;
using Context = struct OpaqueContext*;
using Stream = struct OpaqueStream*;
using Event = struct OpaqueEvent*;
using Module = struct OpaqueModule*;
using Function = struct OpaqueFunction*;

/// CUDA_MEMCPY3D.
struct BoxCopy {
  struct Side {
    size_t x_bytes = 0;
    size_t y = 0;
    size_t z = 0;
    size_t level = 0;
    unsigned memory_type = 4;  // Unified: the address tells host memory from the device's.
    void* host = nullptr;
    Address address = 0;
    void* array = nullptr;
    void* reserved = nullptr;
    size_t pitch = 0;
    size_t height = 0;
  };
  Side source;
  Side target;
  size_t width_bytes;
  size_t height;
  size_t depth;
};

struct Api {
  Library library;
  Status (*init)(unsigned) = library["cuInit"];
  Status (*version)(int*) = library["cuDriverGetVersion"];
  Status (*error_name)(Status, const char**) = library["cuGetErrorName"];
  Status (*error_text)(Status, const char**) = library["cuGetErrorString"];

  Status (*device_count)(int*) = library["cuDeviceGetCount"];
  Status (*device)(int*, int) = library["cuDeviceGet"];
  Status (*device_name)(char*, int, int) = library["cuDeviceGetName"];
  Status (*device_uuid)(uint8_t*, int) = library["cuDeviceGetUuid_v2"];
  Status (*device_memory)(size_t*, int) = library["cuDeviceTotalMem_v2"];
  Status (*device_attribute)(int*, int, int) = library["cuDeviceGetAttribute"];

  Status (*retain_context)(Context*, int) = library["cuDevicePrimaryCtxRetain"];
  Status (*release_context)(int) = library["cuDevicePrimaryCtxRelease_v2"];
  Status (*push_context)(Context) = library["cuCtxPushCurrent_v2"];
  Status (*pop_context)(Context*) = library["cuCtxPopCurrent_v2"];

  Status (*wait_for_context)() = library["cuCtxSynchronize"];
  Status (*wait_for_stream)(Stream) = library["cuStreamSynchronize"];
  Status (*address_attribute)(void*, int, Address) = library["cuPointerGetAttribute"];

  Status (*allocate)(Address*, size_t) = library["cuMemAlloc_v2"];
  Status (*free)(Address) = library["cuMemFree_v2"];
  Status (*allocate_pinned)(void**, size_t, unsigned) = library["cuMemHostAlloc"];
  Status (*free_pinned)(void*) = library["cuMemFreeHost"];
  Status (*allocate_in_order)(Address*, size_t, Stream) = library["cuMemAllocAsync"];
  Status (*free_in_order)(Address, Stream) = library["cuMemFreeAsync"];

  Status (*create_stream)(Stream*, unsigned) = library["cuStreamCreate"];
  Status (*destroy_stream)(Stream) = library["cuStreamDestroy_v2"];
  Status (*follow)(Stream, Event, unsigned) = library["cuStreamWaitEvent"];
  Status (*copy)(Address, Address, size_t, Stream) = library["cuMemcpyAsync"];
  Status (*copy_box)(const BoxCopy*, Stream) = library["cuMemcpy3DAsync_v2"];
  Status (*upload)(Address, const void*, size_t, Stream) = library["cuMemcpyHtoDAsync_v2"];
  Status (*fill)(Address, unsigned, size_t, Stream) = library["cuMemsetD32Async"];

  Status (*create_event)(Event*, unsigned) = library["cuEventCreate"];
  Status (*destroy_event)(Event) = library["cuEventDestroy_v2"];
  Status (*record)(Event, Stream) = library["cuEventRecord"];
  Status (*wait)(Event) = library["cuEventSynchronize"];
  Status (*elapsed_ms)(float*, Event, Event) = library["cuEventElapsedTime"];

  Status (*load_module)(Module*, const void*) = library["cuModuleLoadData"];
  Status (*unload_module)(Module) = library["cuModuleUnload"];
  Status (*find_function)(Function*, Module, const char*) = library["cuModuleGetFunction"];
  Status (*launch)(Function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                   Stream, void**, void**) = library["cuLaunchKernel"];
};

/// Opens the driver when first called, or throws and says what to install.
const Api& api();

/// Throws unless the status is success. `action` completes "CUDA could not".
void check(Status status, std::string_view action);

}  // namespace cuda

// For backends: a short name for a prelude, to put in vx_device_info.driver.
#pragma once

#include <cstdint>
#include <initializer_list>

#include <voxloom/sdk/error.hpp>

namespace vx::dialect {

/// The 64-bit FNV-1a hash of the texts, in hexadecimal.
inline std::string digest(std::initializer_list<std::string_view> texts) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const std::string_view part : texts) {
    for (const char letter : part) {
      hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    }
  }
  return text(std::hex, hash);
}

}  // namespace vx::dialect

// Numbers whose bytes may lie in another order than the machine's.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace storage {

template <class T, class Swap>
void swap_each(char* elements, int64_t count, const Swap& swap) {
  for (int64_t index = 0; index < count; ++index) {
    T value;
    std::memcpy(&value, elements + index * sizeof(T), sizeof(T));
    value = swap(value);
    std::memcpy(elements + index * sizeof(T), &value, sizeof(T));
  }
}

/// Reverses the bytes of each element.
inline void swap_bytes(char* elements, int64_t count, int64_t element_bytes) {
  if (element_bytes == 2) {
    swap_each<uint16_t>(elements, count, [](uint16_t value) { return __builtin_bswap16(value); });
  } else if (element_bytes == 4) {
    swap_each<uint32_t>(elements, count, [](uint32_t value) { return __builtin_bswap32(value); });
  } else if (element_bytes == 8) {
    swap_each<uint64_t>(elements, count, [](uint64_t value) { return __builtin_bswap64(value); });
  }
}

/// The number that starts `place` bytes into a header. What lies past its end counts as zeros.
template <class T>
T number_at(std::string_view header, size_t place, std::endian order) {
  T value{};
  char* const bytes = reinterpret_cast<char*>(&value);
  header.substr(place < header.size() ? place : header.size()).copy(bytes, sizeof(T));
  if (order != std::endian::native) {
    swap_bytes(bytes, 1, sizeof(T));
  }
  return value;
}

}  // namespace storage

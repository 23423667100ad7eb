// Making and reading the ABI's structs and lists.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

namespace vx {

/// A zeroed ABI struct with its size set.
template <class Struct>
constexpr Struct sized() {
  Struct value{};
  value.size = sizeof(Struct);
  return value;
}

/// A copy of a struct from the other side, which may be shorter or longer than ours.
template <class Struct>
Struct widened(const Struct* foreign) {
  Struct value{};
  std::memcpy(&value, foreign, std::min<size_t>(foreign->size, sizeof(Struct)));
  value.size = sizeof(Struct);
  return value;
}

/// The entries of a list that ends with NULL, or is NULL.
template <class Item>
std::span<const Item* const> entries(const Item* const* list) {
  size_t count = 0;
  while (list != nullptr && list[count] != nullptr) {
    ++count;
  }
  return {list, count};
}

/// Pointers to the items, ending with NULL.
template <class Item>
std::vector<const Item*> pointer_list(const std::vector<Item>& items) {
  std::vector<const Item*> pointers;
  pointers.reserve(items.size() + 1);
  for (const Item& item : items) {
    pointers.push_back(&item);
  }
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace vx

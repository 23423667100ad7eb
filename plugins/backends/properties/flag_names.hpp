// A driver's bit field as words, for the properties of its devices.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

namespace properties {

/// `names` has a word for each bit, from the lowest.
inline std::string flag_names(uint64_t flags, std::initializer_list<const char*> names) {
  std::string list;
  for (const char* name : names) {
    if ((flags & 1) != 0) {
      list.append(list.empty() ? "" : ", ").append(name);
    }
    flags >>= 1;
  }
  return list.empty() ? "no flags" : list;
}

}  // namespace properties

// All that a driver says about a device and its instance, under Vulkan's own names.
#pragma once

#include <iomanip>

#include "driver.hpp"

namespace vulkan {

void report_properties(const Adapter& adapter, const vx_property_sink* sink);

/// Takes the properties of one section.
class Section {
 public:
  Section(const vx_property_sink* sink, const char* name) : sink_(sink), name_(name) {}

  template <class Value>
  void add(const std::string& name, const Value& value) const {
    sink_->add(sink_->self, name_, name.c_str(), spelled(value).c_str());
  }

 private:
  template <class Value>
  static std::string spelled(const Value& value) {
    using Element = std::remove_extent_t<Value>;
    if constexpr (std::is_array_v<Value> && !std::is_same_v<Element, char>) {
      std::string list;
      for (const Element element : value) {
        list += sizeof(element) == 1 ? vx::text(std::hex, std::setw(2), std::setfill('0'), +element)
                                     : vx::text(list.empty() ? "" : " ", element);
      }
      return list;
    } else {
      return vx::text(std::boolalpha, value);
    }
  }

  const vx_property_sink* sink_;
  const char* name_;
};

void report_limits(const Adapter& adapter, const Section& section);
void report_features(const Adapter& adapter, const Section& section);

}  // namespace vulkan

// Each reports a member of the variable `from` to the variable `section`.
#define VULKAN_VALUE(member) section.add(#member, from.member);
#define VULKAN_TRUTH(member) section.add(#member, from.member != VK_FALSE);

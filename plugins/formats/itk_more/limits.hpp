// What a format can hold.
#pragma once

#include <vector>

#include <voxloom/sdk/format.hpp>

namespace itk_more {

struct Limits {
  const char* name;
  std::vector<vx_type> types;
  /// Any number if empty.
  std::vector<int64_t> channels;
  bool slices;
  bool frames;
  int64_t longest;
};

void check_limits(const Limits& limits, const vx_image_info& info, const vx_sink* warnings);

}  // namespace itk_more

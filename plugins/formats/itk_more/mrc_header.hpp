// The header of MRC2014 (Cheng et al., J. Struct. Biol. 192, 2015). Its lengths are in ångströms.
// ITK refuses some headers that are valid, and writes none of this version.
#pragma once

#include <voxloom/sdk/format.hpp>

namespace itk_more {

struct MrcHeader {
  std::array<int32_t, 3> lengths;
  int32_t mode;
  /// The indices of the first column, row and section.
  std::array<int32_t, 3> starts;
  /// Along the cell's x, y and z, as are the next two.
  std::array<int32_t, 3> intervals;
  std::array<float, 3> cell;
  std::array<float, 3> angles;
  /// From 1, the cell's axis along which columns, rows and sections are counted.
  std::array<int32_t, 3> axes;
  float minimum;
  float maximum;
  float mean;
  int32_t space_group;
  uint32_t extended_bytes;
  std::array<int32_t, 3> unused;
  int32_t version;
  std::array<int32_t, 10> more_unused;
  int32_t imod_stamp;
  uint32_t imod_flags;
  std::array<int32_t, 9> imod_fields;
  std::array<float, 3> origin;
  std::array<char, 4> signature;
  std::array<char, 4> machine_stamp;
  float deviation;
  int32_t label_count;
  std::array<char, 800> labels;
};
static_assert(sizeof(MrcHeader) == 1024);

/// Brings the numbers into the machine's byte order, and tells whether that changed them.
bool make_native(MrcHeader& header);
void describe(const MrcHeader& header, vx_image_info& info, const vx_sink* warnings);
/// With the statistics marked as unknown.
MrcHeader mrc_header_for(const vx_image_info& info);

}  // namespace itk_more

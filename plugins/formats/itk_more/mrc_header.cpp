#include "mrc_header.hpp"

#include "opening.hpp"
#include "storage/byte_order.hpp"
#include "storage/space.hpp"

namespace itk_more {
namespace {

constexpr double angstroms_per_nanometre = 10;
constexpr std::array<char, 4> signature = {'M', 'A', 'P', ' '};
constexpr std::array<int32_t, 3> plain_axes = {1, 2, 3};

enum Mode { bytes = 0, shorts = 1, floats = 2, unsigned_shorts = 6, rgb = 16 };
enum SpaceGroup { images = 0, volume = 1, first_of_stacks = 401, last_of_stacks = 630 };

/// IMOD has flags for it. Before MRC2014, bytes were mostly unsigned.
vx_type type_of_bytes(const MrcHeader& header) {
  constexpr int32_t imod_stamp = 1146047817;
  constexpr uint32_t signed_bytes = 1;
  constexpr uint32_t half_bytes = 16;
  if (header.imod_stamp != imod_stamp) {
    const bool is_2014 = header.version / 10 == 2014;
    return header.minimum < 0 || (is_2014 && header.maximum < 128) ? VX_INT8 : VX_UINT8;
  }
  if ((header.imod_flags & half_bytes) != 0) {
    throw vx::file_error("its pixels have 4 bits; save bytes, 16-bit integers or float32");
  }
  return (header.imod_flags & signed_bytes) != 0 ? VX_INT8 : VX_UINT8;
}

vx_type type_of(const MrcHeader& header) {
  switch (header.mode) {
    case bytes: return type_of_bytes(header);
    case shorts: return VX_INT16;
    case floats: return VX_FLOAT32;
    case unsigned_shorts: return VX_UINT16;
    case rgb: return VX_UINT8;
    default:
      throw vx::file_error(vx::text("its pixels of mode ", header.mode,
                                    " cannot be read; save bytes, 16-bit integers or float32"));
  }
}

void read_shape(const MrcHeader& header, vx_image_info& info) {
  for (const int axis : {VX_X, VX_Y, VX_Z}) {
    if (axis != VX_Z || header.lengths[axis] != 1 || header.space_group != images) {
      vx::set_axis(info, axis, header.lengths[axis]);
    }
  }
  require_lengths(info);
  const int32_t depth = header.intervals[VX_Z];
  if (header.space_group >= first_of_stacks && header.space_group <= last_of_stacks && depth > 0 &&
      header.lengths[VX_Z] % depth == 0) {
    vx::set_axis(info, VX_Z, depth);
    vx::set_axis(info, VX_T, header.lengths[VX_Z] / depth);
  }
  if (header.mode == rgb) {
    vx::set_axis(info, VX_C, 3);
    info.flags = VX_IMAGE_COLOR;
  }
}

void read_space(const MrcHeader& header, vx_image_info& info, const vx_sink* warnings) {
  for (const float angle : header.angles) {
    if (angle != 0 && std::abs(angle - 90) > 0.01) {
      throw vx::file_error("its cell is not at right angles; resample it to a rectangular grid");
    }
  }
  info.unit = header.cell[VX_X] > 0 && header.intervals[VX_X] > 0 ? VX_UNIT_NM : VX_UNIT_NONE;
  const double scale = info.unit == VX_UNIT_NM ? 1 / angstroms_per_nanometre : 1;
  // Headers from before the signature have other things in the origin's place.
  const bool placed =
      std::equal(signature.begin(), signature.end() - 1, header.signature.begin()) &&
      header.origin != std::array<float, 3>{};
  storage::Space space{{}, {}};
  for (const int axis : {VX_X, VX_Y, VX_Z}) {
    const int row = header.axes[axis] - 1;
    const double stated =
        header.intervals[row] > 0 ? header.cell[row] * scale / header.intervals[row] : 0;
    const double step = std::isnormal(stated) && info.unit == VX_UNIT_NM ? stated : 1;
    space.steps[axis][row] = step;
    space.origin[row] = placed ? header.origin[row] * scale : header.starts[axis] * step;
  }
  storage::place(info, space, warnings);
}

}  // namespace

bool make_native(MrcHeader& header) {
  // Many programs write a wrong machine stamp, or none. The axes make sense in one order alone.
  if (std::ranges::is_permutation(header.axes, plain_axes)) {
    return false;
  }
  storage::swap_bytes(reinterpret_cast<char*>(&header), offsetof(MrcHeader, signature) / 4, 4);
  if (!std::ranges::is_permutation(header.axes, plain_axes)) {
    throw vx::file_error("its header is damaged: it does not map its axes to x, y and z");
  }
  return true;
}

void describe(const MrcHeader& header, vx_image_info& info, const vx_sink* warnings) {
  info.type = type_of(header);
  read_shape(header, info);
  read_space(header, info, warnings);
}

MrcHeader mrc_header_for(const vx_image_info& info) {
  const bool calibrated = info.unit != VX_UNIT_NONE;
  const double scale = calibrated ? vx::millimetres(info.unit) / vx::millimetres(VX_UNIT_NM) *
                                        angstroms_per_nanometre
                                  : 1;
  MrcHeader header{};
  for (const int axis : {VX_X, VX_Y, VX_Z}) {
    header.lengths[axis] = static_cast<int32_t>(info.shape[axis]);
    if (vx::has_axis(info, axis)) {
      // A cell of no size has no calibration.
      header.cell[axis] =
          static_cast<float>(calibrated ? info.spacing[axis] * scale * header.lengths[axis] : 0);
      header.origin[axis] = static_cast<float>(info.origin[axis] * scale);
    }
  }
  header.mode =
      info.type == VX_FLOAT32 ? floats : (info.type == VX_INT16 ? shorts : unsigned_shorts);
  header.intervals = header.lengths;
  header.angles = {90, 90, 90};
  header.axes = plain_axes;
  header.maximum = -1;
  header.mean = -2;
  header.deviation = -1;
  header.space_group = vx::has_axis(info, VX_Z) ? volume : images;
  header.version = 20140;
  header.signature = signature;
  const char stamp = std::endian::native == std::endian::little ? 0x44 : 0x11;
  header.machine_stamp = {stamp, stamp, 0, 0};
  return header;
}

}  // namespace itk_more

// niftilib's own reading and writing print to stderr and turn NaNs into 0, so only its structures
// and its arithmetic are used.
#include "header.hpp"

#include <span>

#include <nifti2_io.h>

#include "storage/geometry.hpp"
#include "storage/space.hpp"

namespace nifti {
namespace {

using storage::Space;

constexpr storage::Vector between_ras_and_lps = {-1, -1, 1};
/// By vx_type.
constexpr std::array datatypes = {DT_UNKNOWN, DT_UINT8,  DT_INT8,  DT_UINT16,  DT_INT16,  DT_UINT32,
                                  DT_INT32,   DT_UINT64, DT_INT64, DT_FLOAT32, DT_FLOAT64};
constexpr storage::AxisOrder dimensions = {VX_X, VX_Y, VX_Z, VX_T, VX_C};
/// The bytes after a header, which say whether extensions follow.
constexpr size_t extender_bytes = 4;

bool is_packed_color(const vx_image_info& info) {
  return storage::is_picture(info) && info.type == VX_UINT8;
}

template <class Raw>
void read_shape(const Raw& raw, vx_image_info& info) {
  if (raw.dim[0] < 1 || raw.dim[0] > 7) {
    throw vx::file_error(vx::text("its header is damaged: it gives ", raw.dim[0], " dimensions"));
  }
  for (int index = 1; index <= raw.dim[0]; ++index) {
    const int64_t length = raw.dim[index];
    if (length < 1 || (index > VX_AXIS_COUNT && length > 1)) {
      throw vx::file_error(vx::text("its dimension ", index, " has length ", length,
                                    ", and an image has x, y, z, time and channels"));
    }
    if (index <= 3 || length > 1 || (index == raw.dim[0] && index <= VX_AXIS_COUNT)) {
      vx::set_axis(info, dimensions[index - 1], length);
    }
  }
  const bool color = raw.datatype == DT_RGB24 || raw.datatype == DT_RGBA32;
  if (color && info.shape[VX_C] == 1) {
    vx::set_axis(info, VX_C, raw.datatype == DT_RGB24 ? 3 : 4);
    info.flags = VX_IMAGE_COLOR;
    return;
  }
  info.type = std::ranges::find(datatypes, raw.datatype) - datatypes.begin();
  if (!vx::is_type(info.type)) {
    throw vx::file_error(vx::text("its pixels are ", nifti_datatype_string(raw.datatype),
                                  "; save integers, float32, float64 or RGB"));
  }
}

template <class Number>
Space space_of_rows(const Number* x, const Number* y, const Number* z) {
  Space space;
  for (int axis = 0; axis < 3; ++axis) {
    space.steps[axis] = {x[axis], y[axis], z[axis]};
  }
  space.origin = {x[3], y[3], z[3]};
  return space.scaled(between_ras_and_lps);
}

/// Whether they place a corner of the image further apart than rounding would.
bool differ(const Space& a, const Space& b, const vx_image_info& info) {
  const double voxel = std::hypot(a.steps[0][0], a.steps[0][1], a.steps[0][2]);
  for (int row = 0; row < 3; ++row) {
    double distance = std::abs(a.origin[row] - b.origin[row]);
    for (int axis = 0; axis < 3; ++axis) {
      distance += std::abs(a.steps[axis][row] - b.steps[axis][row]) * (info.shape[axis] - 1);
    }
    // Quaternions in 32 bits fix angles near 180 degrees only this well.
    if (distance > voxel * (0.01 + 1e-3 * std::ranges::max(std::span(info.shape, 3)))) {
      return true;
    }
  }
  return false;
}

template <class Raw>
Space read_space(const Raw& raw, const vx_image_info& info, const vx_sink* warnings) {
  Space plain;
  for (int axis = 0; axis < 3; ++axis) {
    plain.steps[axis][axis] =
        std::isnormal(raw.pixdim[axis + 1]) ? std::abs(raw.pixdim[axis + 1]) : 1;
  }
  const nifti_dmat44 matrix = nifti_quatern_to_dmat44(
      raw.quatern_b, raw.quatern_c, raw.quatern_d, raw.qoffset_x, raw.qoffset_y, raw.qoffset_z,
      plain.steps[0][0], plain.steps[1][1], plain.steps[2][2], raw.pixdim[0]);
  const Space qform = space_of_rows(matrix.m[0], matrix.m[1], matrix.m[2]);
  if (raw.sform_code <= 0) {
    return raw.qform_code > 0 ? qform : plain;
  }
  const Space sform = space_of_rows(raw.srow_x, raw.srow_y, raw.srow_z);
  if (raw.qform_code > 0 && differ(sform, qform, info)) {
    vx::warn(warnings, "its sform and qform differ, and the sform is used");
  }
  return sform;
}

template <class Raw>
void read_geometry(const Raw& raw, vx_image_info& info, const vx_sink* warnings) {
  const int length_unit = XYZT_TO_SPACE(raw.xyzt_units);
  const double scale = length_unit == NIFTI_UNITS_METER ? 1000 : 1;
  info.unit = length_unit == NIFTI_UNITS_MICRON ? VX_UNIT_UM : VX_UNIT_MM;
  storage::place(info, read_space(raw, info, warnings).scaled({scale, scale, scale}), warnings);
  if (raw.dim[0] > 3) {
    storage::drop_filler_z(info);
  }
  if (vx::has_axis(info, VX_T) && std::isnormal(raw.pixdim[4])) {
    info.time_step = std::abs(raw.pixdim[4]) *
                     storage::seconds_in(nifti_units_string(XYZT_TO_TIME(raw.xyzt_units)));
  }
}

template <class Raw>
Header read_rest(storage::Source& source, bool swapped, const vx_sink* warnings) {
  constexpr int version = std::is_same_v<Raw, nifti_1_header> ? 1 : 2;
  Raw raw{};
  source.read(reinterpret_cast<char*>(&raw) + sizeof(int32_t), sizeof(Raw) - sizeof(int32_t));
  if (NIFTI_VERSION(raw) != version) {
    throw vx::file_error(
        "it lacks NIfTI's signature; if it is Analyze 7.5, which leaves left and "
        "right open, convert it to NIfTI");
  }
  // Not through swap_nifti_header: an ITK in the same program exports another of that name.
  if constexpr (std::is_same_v<Raw, nifti_1_header>) {
    swapped ? nifti_swap_as_nifti1(&raw) : void();
  } else {
    swapped ? nifti_swap_as_nifti2(&raw) : void();
  }
  Header header;
  header.swapped = swapped;
  header.pair = !NIFTI_ONEFILE(raw);
  header.offset = std::max<int64_t>(vx::cast<int64_t>(raw.vox_offset),
                                    header.pair ? 0 : sizeof(Raw) + extender_bytes);
  read_shape(raw, header.info);
  read_geometry(raw, header.info, warnings);
  if (std::isnormal(raw.scl_slope) && !is_packed_color(header.info)) {
    header.slope = raw.scl_slope;
    header.intercept = std::isfinite(raw.scl_inter) ? raw.scl_inter : 0;
  }
  return header;
}

template <class Raw>
void write_geometry(const vx_image_info& info, Raw& raw) {
  const Space space = storage::space_of(info).scaled(between_ras_and_lps);
  nifti_dmat44 matrix{};
  const std::array rows = {+raw.srow_x, +raw.srow_y, +raw.srow_z};
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) {
      matrix.m[row][column] = column < 3 ? space.steps[column][row] : space.origin[row];
      rows[row][column] = matrix.m[row][column];
    }
  }
  storage::Vector quaternion{};
  std::array<double, 4> sizes{};
  nifti_dmat44_to_quatern(matrix, &quaternion[0], &quaternion[1], &quaternion[2], nullptr, nullptr,
                          nullptr, &sizes[1], &sizes[2], &sizes[3], &sizes[0]);
  std::ranges::fill(raw.pixdim, 1);
  std::ranges::copy(sizes, raw.pixdim);
  raw.quatern_b = quaternion[0];
  raw.quatern_c = quaternion[1];
  raw.quatern_d = quaternion[2];
  raw.qoffset_x = space.origin[0];
  raw.qoffset_y = space.origin[1];
  raw.qoffset_z = space.origin[2];
  raw.sform_code = NIFTI_XFORM_SCANNER_ANAT;
  // A quaternion cannot express shear.
  raw.qform_code = storage::is_sheared(info) ? NIFTI_XFORM_UNKNOWN : NIFTI_XFORM_SCANNER_ANAT;
  raw.xyzt_units = NIFTI_UNITS_MM;
  if (info.time_step > 0) {
    raw.pixdim[4] = info.time_step;
    raw.xyzt_units |= NIFTI_UNITS_SEC;
  }
}

template <class Raw>
std::string bytes_of(const vx_image_info& info, std::string_view magic) {
  Raw raw{};
  raw.sizeof_hdr = sizeof(Raw);
  std::ranges::copy(magic, raw.magic);
  raw.vox_offset = sizeof(Raw) + extender_bytes;
  raw.scl_slope = 1;
  const bool packed = is_packed_color(info);
  raw.datatype = !packed ? datatypes[info.type] : info.shape[VX_C] == 3 ? DT_RGB24 : DT_RGBA32;
  raw.bitpix = 8 * (packed ? info.shape[VX_C] : vx::type_bytes(info.type));
  std::ranges::fill(raw.dim, 1);
  for (int index = 1; index <= (packed ? 4 : 5); ++index) {
    raw.dim[index] = info.shape[dimensions[index - 1]];
    raw.dim[0] = vx::has_axis(info, dimensions[index - 1]) ? index : raw.dim[0];
  }
  raw.intent_code = raw.dim[0] == 5 ? NIFTI_INTENT_VECTOR : NIFTI_INTENT_NONE;
  write_geometry(info, raw);
  return std::string(reinterpret_cast<const char*>(&raw), sizeof(Raw)) +
         std::string(extender_bytes, '\0');
}

}  // namespace

bool has_signature(std::string_view head) {
  return head.size() >= sizeof(nifti_1_header) &&
         (head.substr(offsetof(nifti_1_header, magic)).starts_with("n+1") ||
          head.substr(offsetof(nifti_2_header, magic)).starts_with("n+2"));
}

Header read_header(storage::Source& source, const vx_sink* warnings) {
  uint32_t size = 0;
  source.read(reinterpret_cast<char*>(&size), sizeof(size));
  for (const bool swapped : {false, true}) {
    if (size == sizeof(nifti_1_header)) {
      return read_rest<nifti_1_header>(source, swapped, warnings);
    }
    if (size == sizeof(nifti_2_header)) {
      return read_rest<nifti_2_header>(source, swapped, warnings);
    }
    nifti_swap_4bytes(1, &size);
  }
  throw vx::file_error("it does not start as a NIfTI file does");
}

std::string header_bytes(const vx_image_info& info) {
  using namespace std::string_view_literals;
  return std::ranges::max(info.shape) <= INT16_MAX
             ? bytes_of<nifti_1_header>(info, "n+1")
             : bytes_of<nifti_2_header>(info, "n+2\0\r\n\032\n"sv);
}

storage::AxisOrder axis_order(const vx_image_info& info) {
  return is_packed_color(info) ? storage::interleaved_order : dimensions;
}

}  // namespace nifti
